//! The perspective that four corners give.

use oilwave::Position;

type Vector = [f32; 3];

fn cross(a: Vector, b: Vector) -> Vector {
    [0, 1, 2].map(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}

fn volume(a: Vector, b: Vector, c: Vector) -> f32 {
    a.into_iter().zip(cross(b, c)).map(|(a, b)| a * b).sum()
}

/// The rows of the matrix that takes `corners` to (0, 0), (1, 0), (1, 1) and (0, 1).
pub fn to_square(corners: [Position; 4]) -> [Vector; 3] {
    let [origin, right, far, down] = corners.map(|[x, y]| [x, y, 1.0]);
    // The columns of the inverse: the two sides, weighted so that they meet in the far corner.
    let [x, y] = [(right, down), (down, right)].map(|(side, other)| {
        let weight = volume(origin, other, far) / volume(side, other, far);
        [0, 1, 2].map(|i| weight * side[i] - origin[i])
    });
    [cross(y, origin), cross(origin, x), cross(x, y)]
        .map(|row| row.map(|it| it / volume(x, y, origin)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_four_corners_land_on_those_of_the_square() {
        const SQUARE: [Position; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..500 {
            let mut corners = SQUARE.map(|corner| corner.map(|it| it + 0.4 * (random.f32() - 0.5)));
            corners.rotate_left(round % 4);
            (round % 8 > 3).then(|| corners.reverse());
            for ([x, y], expected) in corners.into_iter().zip(SQUARE) {
                let [u, v, w] = to_square(corners).map(|row| row[0] * x + row[1] * y + row[2]);
                assert!(
                    w > 0.0 && (u / w - expected[0]).hypot(v / w - expected[1]) < 1e-4,
                    "{corners:?}"
                );
            }
        }
    }
}

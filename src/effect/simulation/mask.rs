//! Land: from a mask picture to each cell's distance from the shore. No GL here.

use std::ops::Range;
use std::sync::Arc;

use crate::error::Error;
use crate::rect::Size;

/// The mask is measured on a lattice this many times finer than the grid, for a smooth shore.
const FINE: i32 = 3;
/// A cell this near land, in cells along both axes, is land itself. Then no pixel of land lies
/// between water cells, and the thinnest strip is wider than any algorithm looks.
const BANK: f32 = 1.5;
/// Past the bank, the ripples come into view over this many cells.
const SHALLOWS: f32 = 1.5;

/// Where the land is. Waves bounce off it, and its pixels stay put.
#[derive(Clone, Debug, PartialEq)]
pub struct Mask {
    size: Size,
    pixels: Arc<[u8]>,
    placement: [f32; 4],
}

impl Mask {
    /// A mask that covers the surface: one byte a pixel, top row first, and land below 128.
    pub fn new(size: [u32; 2], pixels: impl Into<Arc<[u8]>>) -> Result<Self, Error> {
        let pixels = pixels.into();
        if pixels.is_empty() || pixels.len() as u64 != u64::from(size[0]) * u64::from(size[1]) {
            return Err(Error::Mask("needs one byte for each of its pixels, and at least one"));
        }
        Ok(Self { size, pixels, placement: [0.0, 0.0, 1.0, 1.0] })
    }

    /// The same mask over the rectangle `[x, y, width, height]`, in fractions of the surface.
    /// Whatever lies outside it is land.
    pub fn placed(self, placement: [f32; 4]) -> Result<Self, Error> {
        if !placement.iter().all(|value| value.is_finite()) || placement[2].min(placement[3]) <= 0.0
        {
            return Err(Error::Mask("needs a finite placement with a positive size"));
        }
        Ok(Self { placement, ..self })
    }

    /// Its width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// A lattice that is finer than `grid` and within `limit`, and on it 0 for land and 255 for water.
    pub(super) fn outline(&self, grid: Size, limit: u32) -> (Size, Vec<u8>) {
        let lattice = grid.map(|cells| (cells * FINE as u32).min(limit));
        (lattice, self.open_water(lattice))
    }

    /// For each square of `lattice`: 255 if there is no land in it, and otherwise 0.
    pub(super) fn open_water(&self, lattice: Size) -> Vec<u8> {
        let land = self.land(lattice.map(|points| points as i32));
        land.into_iter().map(|is_land| if is_land { 0 } else { u8::MAX }).collect()
    }

    /// For each cell of `grid`: 0 on land, rising to 255 in open water.
    pub(super) fn shore(&self, grid: Size) -> Vec<u8> {
        let [columns, rows] = grid.map(|cells| cells as i32);
        let lattice = [columns * FINE, rows * FINE];
        let land = self.land(lattice);
        let is_land = |x: i32, y: i32| {
            land[(y.clamp(0, lattice[1] - 1) * lattice[0] + x.clamp(0, lattice[0] - 1)) as usize]
        };
        let mut shore = vec![u8::MAX; (columns * rows) as usize];
        for (x, y) in (0..lattice[1]).flat_map(|y| (0..lattice[0]).map(move |x| (x, y))) {
            if !is_land(x, y) {
                continue;
            }
            let is_inland =
                is_land(x - 1, y) && is_land(x + 1, y) && is_land(x, y - 1) && is_land(x, y + 1);
            let reach = if is_inland { 0 } else { (BANK + SHALLOWS).ceil() as i32 };
            let near = |at: i32, cells: i32| {
                (at / FINE - reach).max(0)..(at / FINE + reach + 1).min(cells)
            };
            // From a cell's centre to the nearest side of this piece of land.
            let gap = |cell: i32, at: i32| {
                ((cell * FINE + FINE / 2 - at).abs() as f32 - 0.5).max(0.0) / FINE as f32
            };
            for row in near(y, rows) {
                for column in near(x, columns) {
                    let (across, down) = (gap(column, x), gap(row, y));
                    let depth = ((across * across + down * down).sqrt() - BANK) / SHALLOWS;
                    let value =
                        if across.max(down) < BANK { 0 } else { ((depth * 255.0) as u8).max(1) };
                    let cell = &mut shore[(row * columns + column) as usize];
                    *cell = value.min(*cell);
                }
            }
        }
        shore
    }

    /// Whether each square of `lattice` holds any land.
    fn land(&self, lattice: [i32; 2]) -> Vec<bool> {
        let [columns, rows] = [0, 1].map(|axis| self.spans(axis, lattice[axis]));
        let width = self.size[0] as usize;
        let mut darkest = vec![0; width];
        let mut land = Vec::with_capacity(columns.len() * rows.len());
        for span in rows {
            darkest.fill(if span.is_empty() { 0 } else { u8::MAX });
            for row in span {
                for (darkest, &pixel) in darkest.iter_mut().zip(&self.pixels[row * width..]) {
                    *darkest = pixel.min(*darkest);
                }
            }
            land.extend(columns.iter().map(|span| darkest[span.clone()].iter().min() < Some(&128)));
        }
        land
    }

    /// The mask's pixels under each of `count` equal parts of the surface along `axis`.
    fn spans(&self, axis: usize, count: i32) -> Vec<Range<usize>> {
        let (start, length) =
            (f64::from(self.placement[axis]), f64::from(self.placement[axis + 2]));
        let pixels = f64::from(self.size[axis]);
        let edge = |part: i32| {
            ((f64::from(part) / f64::from(count) - start) / length * pixels).clamp(0.0, pixels)
        };
        (0..count).map(|part| edge(part) as usize..edge(part + 1).ceil() as usize).collect()
    }
}

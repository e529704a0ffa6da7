//! GLSL scenes that take llvmpipe most of a second. A GPU may be quick enough to draw them whole.

use oilwave::internal::{Format, RenderTexture};
use winit::event::{DeviceId, Touch, TouchPhase, WindowEvent};

use super::Fixture;
use crate::app::action::Action;
use crate::app::input::WindowArea;
use crate::app::window::session::Session;

const SIZE: [u32; 2] = [640, 360];

struct Slow {
    session: Session,
    target: RenderTexture,
    fixture: Fixture,
}

impl Slow {
    /// Red is `red`, and green has stripes that only a picture of the full size shows.
    fn new(red: &str) -> Self {
        let fixture = Fixture::new();
        let work = "float x = p.x; for (int i = 0; i < 700; i++) x = sin(x + p.y);";
        let color = format!("vec4({red} + 1e-9 * x, mod(floor(p.x), 2.0), 0, 1)");
        fixture.write(
            "slow.glsl",
            &format!("void mainImage(out vec4 c, vec2 p) {{ {work} c = {color}; }}"),
        );
        fixture.write("config.toml", "input = { splash = 0, wake = 0 }");
        let target =
            RenderTexture::new(&fixture.context.gl().enter(), SIZE, Format::RGBA8).unwrap();
        Self { session: fixture.open(&["slow.glsl"]), target, fixture }
    }

    fn is_software(&self) -> bool {
        self.fixture.context.gl().renderer().contains("llvmpipe")
    }

    /// Draws a frame, and gives its one red, and whether it is sharp.
    fn frame(&mut self, elapsed: f64) -> (u8, bool) {
        self.session.frame(self.target.as_target(), elapsed).unwrap();
        let pixels = self.target.texture.to_vec::<[u8; 4]>(&self.fixture.context.gl().enter());
        assert!(pixels.iter().all(|pixel| pixel[0] == pixels[0][0]), "a part of a picture shows");
        (pixels[0][0], [pixels[100][1], pixels[101][1]] == [0, 255])
    }

    /// Draws frames for as long as they are asked for, and gives what they showed.
    fn frames_until_still(&mut self) -> Vec<(u8, bool)> {
        let shown: Vec<_> =
            (0..400).map_while(|_| self.session.must_draw().then(|| self.frame(0.01))).collect();
        assert!(!self.session.must_draw());
        shown
    }

    fn frames_for_a_picture(&mut self, elapsed: f64) -> usize {
        let before = self.frame(elapsed);
        (1..400).find(|_| self.frame(elapsed) != before).unwrap()
    }
}

#[test]
fn a_slow_scene_takes_several_frames_and_fewer_if_they_are_far_apart() {
    let mut slow = Slow::new("fract(0.7 * iTime)");
    let [_, quick, _, capped] = [0.01, 0.01, 0.3, 0.3].map(|it| slow.frames_for_a_picture(it));
    assert!(!slow.is_software() || (quick > 3 && capped < quick / 2), "{quick}, {capped}");
}

#[test]
fn a_slow_scene_is_finished_while_paused() {
    let mut slow = Slow::new("fract(iTime)");
    slow.session.apply(Action::Pause);
    assert_eq!(slow.frames_until_still().last(), Some(&(0, true)));
}

#[test]
fn a_slow_scene_without_a_clock_is_sliced_and_sees_a_short_click() {
    let mut slow = Slow::new("iMouse.x / 640.0");
    let sliced = slow.is_software();
    assert!(slow.frame(0.01).0 == 0 && slow.session.must_draw() == sliced);
    for phase in [TouchPhase::Started, TouchPhase::Ended] {
        let location = (512.0, 100.0).into();
        let touch = Touch { device_id: DeviceId::dummy(), phase, location, force: None, id: 1 };
        let area = WindowArea { size: SIZE, is_covered: &|_| false };
        slow.session.window_event(&WindowEvent::Touch(touch), &area);
        slow.frame(1.0 / 60.0);
    }
    let shown = slow.frames_until_still();
    assert!(slow.frame(0.01) == (204, true) && (shown.len() > 3 || !sliced), "{shown:?}");
}

//! WaterWaveShow: the scene, seen through the water.

use super::caustics::Caustics;
use super::layout::{Layout, reads_shape};
use super::shape::Shape;
use super::wind::{Wind, WindWaves};
use crate::clock::{Moment, shader_time};
use crate::effect::material::Material;
use crate::effect::simulation::{Report, Water};
use crate::error::Error;
use crate::gl::{Format, RenderTexture, Scope, Target, Uniforms};
use crate::rect::Rect;
use crate::resolution_adapt::extent;
use crate::shader::PassName;

/// The parameters that the effect's own passes read: each with its name there, and its value for a
/// look that has none.
const DEFAULTS: [(&str, &str, f32); 3] =
    [("wind", "wind_strength", 0.0), ("depth", "water_depth", 1.0), ("sun", "sun_degrees", 325.0)];

/// Whether a look with this `FAINT_SLOPE` is likely to show such water. Under half of it, none does.
pub fn may_show(Report { height, slope }: Report, faint_slope: f32) -> bool {
    height > 0.0 && slope >= 0.5 * faint_slope
}

/// The light on things that lie over the picture, in sRGB. The sky adds a little to the sun.
fn daylight(look: &Material) -> [f32; 3] {
    let gain = look.number("exposure").unwrap_or(1.0).max(0.0).sqrt();
    look.color("sun_color").unwrap_or([1.0; 3]).map(|level| gain * (0.2 + 0.8 * level))
}

/// What one picture is drawn from and to.
#[derive(Clone)]
pub struct ShowFrame<'a> {
    pub look: &'a Material,
    pub pass: PassName,
    pub water: &'a Water,
    pub uniforms: Uniforms,
    pub target: Target,
}

impl ShowFrame<'_> {
    /// Runs `pass` on `areas` of the target, which count from its own bottom left corner.
    pub fn fill(&self, gl: &Scope, pass: PassName, areas: &[Rect]) {
        let area = self.target.area().to_floats();
        let uniforms = (self.uniforms.clone())
            .with("target_area", area)
            .with("oilwave_area", area)
            .with("target_size", &area[2..])
            .with("extent", extent(self.target.size));
        gl.bind_host_target(&self.target);
        let areas = areas.iter().map(|area| area.moved(self.target.origin));
        gl.fill(self.look.prepare(gl, pass, &uniforms), areas);
    }
}

pub struct WaterWaveShow {
    layout: Layout,
    shape: Shape,
    wind: Option<RenderTexture>,
    /// The wind's texture is not all zero.
    wind_blew: bool,
    caustics: Option<Caustics>,
}

impl WaterWaveShow {
    /// Makes sure that `slot` holds one with `layout`.
    pub fn lay_out(slot: &mut Option<Self>, gl: &Scope, layout: Layout) -> Result<(), Error> {
        // The old textures go first, so that both never take memory at once.
        let kept = slot.take().filter(|show| show.layout == layout);
        *slot = Some(kept.map_or_else(|| Self::new(gl, layout), Ok)?);
        Ok(())
    }

    fn new(gl: &Scope, layout: Layout) -> Result<Self, Error> {
        // Rays that are further apart than the cells lie between them.
        let format =
            if layout.cells_per_ray == 1 { Format::RGBA32F.unfiltered() } else { Format::RGBA32F };
        let wind = || RenderTexture::new(gl, layout.lit_cells(), format);
        Ok(Self {
            layout,
            shape: Shape::new(gl, layout)?,
            wind: layout.has_wind.then(wind).transpose()?,
            wind_blew: false,
            caustics: layout.caustics.map(|size| Caustics::new(gl, layout, size)).transpose()?,
        })
    }

    /// What any pass of `look` can read, but for the scene. The wind repeats after `period`.
    pub fn uniforms(
        &self,
        look: &Material,
        water: &Water,
        moment: Moment,
        (wind, period): (&WindWaves, Option<f64>),
    ) -> Uniforms {
        let Layout { grid, light_margin, .. } = self.layout;
        let waves = wind.at(grid, light_margin, moment.water_time, period);
        let with_value = |uniforms: Uniforms, (name, uniform, default)| {
            uniforms.with(uniform, [look.number(name).unwrap_or(default)])
        };
        (DEFAULTS.into_iter().fold(water.surface_uniforms(), with_value))
            .with("oilwave_daylight", daylight(look))
            .with("light_margin", [light_margin as f32])
            .with("time", [shader_time(moment.seconds)])
            .with("blend", [moment.blend])
            .with("faint_slope", [look.faint_slope()])
            .with("wind_waves", waves.as_flattened())
            .with_texture("surface", self.shape.binding())
            .with_texture("wind_slopes", self.wind.as_ref().map(RenderTexture::binding))
            .with_texture("caustic_light", self.caustics.as_ref().map(Caustics::light))
    }

    /// Call it before anything that reads the wind's waves is drawn.
    pub fn draw_wind(&mut self, gl: &Scope, look: &Material, uniforms: &Uniforms) {
        let blows = Wind::of(look).blows();
        if let Some(slopes) = self.wind.as_ref().filter(|_| blows || self.wind_blew) {
            look.draw(gl, PassName::Wind, uniforms, slopes, [slopes.area()]);
        }
        self.wind_blew = blows;
    }

    /// Draws `areas` of the target. For less than all of it, each pixel must read only its own water.
    pub fn draw(&mut self, gl: &Scope, frame: &ShowFrame, areas: &[Rect]) {
        let ShowFrame { look, uniforms, .. } = frame;
        if reads_shape(look, frame.pass) {
            self.shape.draw(gl, look, uniforms, areas, frame.target.size);
            self.caustics.iter_mut().for_each(|caustics| caustics.draw(gl, look, uniforms));
        }
        frame.fill(gl, frame.pass, areas);
    }
}

//! Finding out what a shader does, by running it on made-up water. See `glsl/probe`.

use std::rc::Rc;

use super::custom_render_texture::CustomRenderTexture;
use super::programs::{Compiled, Inputs, Programs};
use super::shortcuts::{AlgorithmFacts, LookFacts, Shortcuts};
use super::spread::spread;
use super::survey::Survey;
use crate::error::Error;
use crate::gl::{Format, Program, ProgramCache, RenderTexture, Scope, Texture};
use crate::rect::{Rect, Size};
use crate::resolution_adapt::{Grid, extent};
use crate::settings::LookValues;
use crate::shader::PassName;

/// A look is tried on this many pixels, each with waves of another height.
const LOOK_SAMPLES: Size = [128, 128];
/// Looks are judged for a picture of this many pixels along its short side.
const SHORT_SIDE: f32 = 2160.0;
/// A smaller change of position is rounding.
const SAME_PLACE: f32 = 1e-5;
/// Faint waves are stepped this often on a small grid, and may grow by this much.
const GROWTH_STEPS: u32 = 128;
const MOST_GROWTH: f32 = 3.0;

const UNREADABLE: &str = "it cannot be probed";

/// What was probed, so that it is not probed again.
struct Subject {
    probe: Option<Rc<Program>>,
    values: LookValues,
    grid: Grid,
    is_replaced: bool,
}

impl Subject {
    fn new(compiled: &Compiled, grid: Grid) -> Self {
        let Compiled { probe, values, replaced, .. } = compiled;
        Self { probe: probe.clone(), values: values.clone(), grid, is_replaced: replaced.is_some() }
    }

    fn is(&self, compiled: &Compiled, grid: Grid) -> bool {
        self.probe.as_ref().zip(compiled.probe.as_ref()).is_some_and(|(a, b)| Rc::ptr_eq(a, b))
            && (&self.values, self.grid, self.is_replaced) == (&compiled.values, grid, false)
            && compiled.replaced.is_none()
    }
}

#[derive(Default)]
pub struct Prober {
    algorithm: Option<(Subject, AlgorithmFacts)>,
    look: Option<(Subject, LookFacts)>,
}

impl Prober {
    /// Waits for the GPU if the code or the values are new.
    pub fn shortcuts(
        &mut self,
        gl: &Scope,
        Programs { algorithm, look, .. }: &Programs,
        grid: Grid,
    ) -> Result<Shortcuts, Error> {
        let of_algorithm = match self.algorithm.take_if(|(subject, _)| subject.is(algorithm, grid))
        {
            Some((_, facts)) => facts,
            None => probe_algorithm(gl, algorithm, grid)?,
        };
        let of_look = match self.look.take_if(|(subject, _)| subject.is(look, grid)) {
            Some((_, facts)) => facts,
            None => {
                LookFacts { uses_caustics: look.has(PassName::Blur), ..probe_look(gl, look, grid)? }
            }
        };
        self.algorithm = Some((Subject::new(algorithm, grid), of_algorithm.clone()));
        self.look = Some((Subject::new(look, grid), of_look.clone()));
        Ok(Shortcuts { algorithm: of_algorithm, look: of_look })
    }
}

fn replaced(compiled: &Compiled) -> Option<String> {
    compiled.replaced.as_ref().map(|file| format!("{} is edited", file.display()))
}

fn probe_algorithm(gl: &Scope, algorithm: &Compiled, grid: Grid) -> Result<AlgorithmFacts, Error> {
    let uses_time = algorithm.pass(PassName::Spread).uses("time");
    let everywhere = |why: &str| {
        Ok(AlgorithmFacts { runs_everywhere: Some(why.to_owned()), uses_time, reach: 1 })
    };
    let probe = match (&algorithm.probe, replaced(algorithm)) {
        _ if uses_time => return everywhere("it reads `time`"),
        (_, Some(why)) => return everywhere(&why),
        (None, _) => return everywhere(UNREADABLE),
        (Some(probe), _) if probe.uses("field") => return everywhere("it reads `field` by itself"),
        (Some(probe), _) => probe,
    };
    let open_water = Texture::new(gl, [1, 1], Format::R8, Some(&[u8::MAX]))?;
    let prepare = |program: &Program, field: &RenderTexture| {
        let margin = grid.margin.min(field.size()[0].min(field.size()[1]) / 4);
        let textures = &[("field", Some(field.binding())), ("shore", Some(open_water.binding()))];
        algorithm.feed(
            gl,
            program,
            &Inputs {
                cells: field.size(),
                margin,
                extent: extent(grid.cells),
                textures,
                ..Inputs::default()
            },
        );
    };
    let greatest = |field: &RenderTexture| {
        let (mut survey, program) =
            (Survey::new(gl, field.size())?, algorithm.pass(PassName::Survey));
        prepare(program, field);
        survey.start(gl, program, &[Rect::of(field.size())]);
        Ok::<_, Error>(
            survey.finish(gl).into_iter().flatten().map(|report| report[0]).fold(0.0, f32::max),
        )
    };

    let findings = RenderTexture::new(gl, grid.field(), Format::RG32F)?;
    prepare(probe, &findings);
    gl.fill(probe, [Rect::of(grid.field())]);
    let reach = greatest(&findings)?;
    if reach >= 1e6 {
        return everywhere("it makes waves from flat water");
    }

    let (mut small, seed) = (CustomRenderTexture::new(gl, [16, 16])?, 1e-6);
    small.current.fill(gl, seed, [[2, 4], [10, 0], [8, 10]].map(|at| Rect::of([6, 4]).moved(at)));
    for _ in 0..GROWTH_STEPS {
        prepare(algorithm.pass(PassName::Spread), &small.current);
        spread(gl, algorithm.pass(PassName::Spread), &mut small, &[Rect::of([16, 16])]);
    }
    if greatest(&small.current)? > MOST_GROWTH * seed {
        return everywhere("faint waves grow under it");
    }
    Ok(AlgorithmFacts { runs_everywhere: None, uses_time, reach: (reach as u32).max(1) })
}

/// Runs `probe` on every pixel of `target`, which starts as zeros. The made-up scene has `scale` pixels.
fn run(
    gl: &Scope,
    look: &Compiled,
    probe: &Program,
    target: &RenderTexture,
    inputs: &Inputs,
    scale: [f32; 2],
) {
    look.feed(gl, probe, inputs);
    probe.set(gl, "probe_size", &target.size().map(|pixels| pixels as f32));
    probe.set(gl, "probe_scale", &scale);
    ["probe_curvature", "probe_height"].into_iter().for_each(|name| probe.set(gl, name, &[1.0]));
    target.bind_target(gl);
    gl.fill(probe, [Rect::of(target.size())]);
}

fn probe_look(gl: &Scope, look: &Compiled, grid: Grid) -> Result<LookFacts, Error> {
    let replaced = replaced(look);
    let Some(probe) = &look.probe else {
        return Ok(LookFacts::unknown(UNREADABLE.to_owned(), replaced.is_some()));
    };
    let (target, extent) =
        (RenderTexture::new(gl, LOOK_SAMPLES, Format::RGBA32F)?, extent(grid.cells));
    let inputs = Inputs {
        cells: grid.cells,
        extent,
        target_area: Rect::of(LOOK_SAMPLES),
        ..Inputs::default()
    };
    run(gl, look, probe, &target, &inputs, extent.map(|length| length * SHORT_SIDE));
    let findings = target.texture.to_vec::<[f32; 4]>(gl);
    let (first_row, findings) = findings.split_at(LOOK_SAMPLES[0] as usize);
    let greatest = |channel: usize| findings.iter().map(|it| it[channel]).fold(0.0, f32::max);
    let [faint_slope, smoothing, gentle_slope, _] = first_row[0].map(|it| it.max(0.0));
    let smoothing = smoothing as u32;
    let has_wind = look.has(PassName::Wind);

    let unseen = [
        (replaced.is_some(), replaced.as_deref().unwrap_or_default()),
        (look.pass(PassName::Show).uses("time"), "it reads `time`"),
        (look.pass(PassName::Show).uses("blend"), "it reads `blend`"),
        (
            ["surface", "field", "shore"].iter().any(|it| probe.uses(it)),
            "it reads the water's textures by itself",
        ),
        (
            findings.iter().any(|it| it[0] == 0.0),
            "it discards pixels, or reads the water into a global variable",
        ),
    ];
    if let Some((_, why)) = unseen.into_iter().find(|(applies, _)| *applies) {
        return Ok(LookFacts {
            faint_slope,
            // An edited vertex shader may cover the whole target in each part of a draw.
            gentle_slope: if replaced.is_some() { 0.0 } else { gentle_slope },
            smoothing,
            ..LookFacts::unknown(why.to_owned(), has_wind || replaced.is_some())
        });
    }
    // Light from any wave can reach any pixel. What the look makes of that, or of a scene that it
    // reads by itself, has not been seen.
    let is_unseen = probe.uses("scene") || look.has(PassName::Blur);
    let least_visible =
        findings.iter().map(|it| if is_unseen { 0.0 } else { it[0] }).fold(2.0, f32::min);
    Ok(LookFacts {
        runs_everywhere: has_wind.then(|| "its wind moves all of the water".to_owned()),
        has_own_shape: has_wind,
        uses_caustics: false,
        smoothing,
        least_visible: if least_visible > 1.0 { f32::INFINITY } else { least_visible },
        faint_slope,
        gentle_slope,
        reach: [2, 3].map(|it| {
            if look.has(PassName::Blur) { 1.0 } else { (greatest(it) - SAME_PLACE).max(0.0) }
        }),
        reads_around: greatest(1) > SAME_PLACE,
        uses_curvature: probe.uses("probe_curvature"),
        uses_height: probe.uses("probe_height"),
    })
}

/// Whether `look` shows any scene as it is under flat water, on every pixel of a target of `size`.
pub fn keeps_scene(
    gl: &Scope,
    cache: &mut ProgramCache,
    look: &Compiled,
    inputs: &Inputs,
    size: Size,
) -> bool {
    let probe = look.probe_with(gl, cache, "probe/calm.glsl").filter(|probe| !probe.uses("scene"));
    let Some((probe, target)) = probe.zip(RenderTexture::new(gl, size, Format::R8).ok()) else {
        return false;
    };
    // Coarser than the target, since positions are not exact to a 255th of its pixels.
    run(
        gl,
        look,
        &probe,
        &target,
        &Inputs { target_area: Rect::of(size), ..*inputs },
        size.map(|pixels| pixels as f32 / 16.0),
    );
    !target.texture.to_vec::<u8>(gl).contains(&0)
}

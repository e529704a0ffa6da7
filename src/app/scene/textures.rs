//! The pictures that shaders read.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::SystemTime;

use anyhow::{Context, Error, Result, ensure};
use image::RgbaImage;
use oilwave::internal::{Format, Scope, Texture, Wrap};
use oilwave::{LookValues, Parameters, Value};

use super::content::Content;
use crate::app::config_manager::{Location, ShaderValue, ShaderValues};

/// A mipmapped texture of `picture`, with its rows as they are.
pub fn upload(gl: &Scope, picture: &RgbaImage, wrap: Wrap) -> Result<Texture> {
    let limit = gl.texture_limit();
    ensure!(
        picture.width().max(picture.height()) <= limit,
        "it is over {limit} pixels a side; scale it down"
    );
    let texture = Texture::new(gl, picture.dimensions().into(), Format::RGBA8, Some(picture))?;
    texture.use_mipmaps(gl, true);
    texture.set_wrap(gl, wrap);
    Ok(texture)
}

/// Filtering blends the colour of clear pixels into an edge, and that is often black or white. This
/// gives each the colour of a pixel near it that shows.
fn without_fringe(mut picture: RgbaImage) -> RgbaImage {
    let (width, count) = (picture.width() as usize, picture.len() / 4);
    let pixels = picture.as_chunks_mut::<4>().0;
    let mut gaps = Vec::from_iter(pixels.iter().map(|it| if it[3] > 0 { 0 } else { u32::MAX - 1 }));
    let mut take = |to: usize, from: usize| {
        if gaps.get(from).is_some_and(|gap| gap + 1 < gaps[to]) {
            let [red, green, blue, _] = pixels[from];
            (pixels[to], gaps[to]) = ([red, green, blue, 0], gaps[from] + 1);
        }
    };
    (0..count).for_each(|at| [1, width].into_iter().for_each(|it| take(at, at.wrapping_sub(it))));
    (0..count).rev().for_each(|at| [1, width].into_iter().for_each(|it| take(at, at + it)));
    picture
}

#[derive(Clone)]
struct Picture {
    location: Location,
    /// The file's time and length, which tell whether it has been saved since.
    version: Option<(SystemTime, u64)>,
    texture: Option<Rc<Texture>>,
}

/// The pictures of one shader's `#pragma texture` lines, by name.
#[derive(Clone, Default)]
pub struct Textures {
    pictures: BTreeMap<String, Picture>,
    are_cutouts: bool,
}

impl Textures {
    /// For pictures whose clear parts are not drawn.
    pub fn for_cutouts() -> Self {
        Self { are_cutouts: true, ..Self::default() }
    }

    /// The pictures that `parameters` now want, with `given` over their defaults. What has not
    /// changed is shared with these. One that does not load stays as it was, and gives the error.
    pub fn updated(
        &self,
        gl: &Scope,
        parameters: &Parameters,
        given: &ShaderValues,
    ) -> (Self, Option<Error>) {
        let (mut pictures, mut error) = (BTreeMap::new(), None);
        for parameter in &parameters.textures {
            let location = match (given.get(&parameter.name), &parameter.default) {
                (Some(ShaderValue::Picture(location)), _) => location.clone(),
                (_, Some(path)) => Location::File(path.clone()),
                _ => continue,
            };
            let file = location.path().and_then(|path| path.metadata().ok());
            let version = file.and_then(|file| Some((file.modified().ok()?, file.len())));
            let old = self.pictures.get(&parameter.name).filter(|old| old.location == location);
            let mut picture =
                old.cloned().unwrap_or(Picture { location, version: None, texture: None });
            if picture.version != version || picture.texture.is_none() {
                let loaded = Content::read_still(&picture.location)
                    .map(|it| if self.are_cutouts { without_fringe(it) } else { it })
                    .and_then(|it| upload(gl, &it, Wrap::Mirror));
                match loaded.with_context(|| format!("the picture for `{}`", parameter.name)) {
                    Ok(texture) => {
                        (picture.version, picture.texture) = (version, Some(Rc::new(texture)))
                    }
                    Err(why) => error = error.or(Some(why)),
                }
            }
            pictures.insert(parameter.name.clone(), picture);
        }
        (Self { pictures, ..*self }, error)
    }

    pub fn values(&self) -> LookValues {
        let name_of = |picture: &Picture| picture.texture.as_ref().map_or(0, |it| it.gl_name());
        self.pictures
            .iter()
            .map(|(name, picture)| (name.clone(), Value::Texture(name_of(picture))))
            .collect()
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.pictures.values().filter_map(|picture| Some(picture.location.path()?.to_owned()))
    }
}

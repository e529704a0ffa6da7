//! All the sources of input, together.

use std::time::Instant;

use anyhow::Result;
use oilwave::{EffectInput, Position, Step};
use winit::event::WindowEvent;

use super::osc::Osc;
use super::pointers::Pointers;
use super::rain::Rain;
use super::recorder::Recorder;
use super::script::Script;
use super::source::{Feed, InputSource, WindowArea};
use super::tuio::Tuio;
use crate::app::action::{Command, Waker};
use crate::app::config_manager::{Change, Config};

pub struct Inputs {
    sources: Vec<Box<dyn InputSource>>,
    /// `None` makes whatever waits for idleness start at once.
    last_touch: Option<Instant>,
    /// Where a pointer was last down, until a frame takes that. It may be up again by then.
    pub pressed_at: Option<Position>,
}

impl Inputs {
    /// For `render` and `bench`.
    pub fn timed() -> Self {
        Self {
            sources: vec![Box::new(Script::or_demo()), Box::<Rain>::default()],
            last_touch: None,
            pressed_at: None,
        }
    }

    /// For the window.
    pub fn live(wake: &Waker, take: Option<Recorder>) -> Self {
        let mut sources: Vec<Box<dyn InputSource>> = vec![
            Box::<Script>::default(),
            Box::<Pointers>::default(),
            Box::new(Tuio::new(wake.clone())),
            Box::new(Osc::new(wake.clone())),
            Box::<Rain>::default(),
        ];
        // A take holds what the sources before it push.
        sources.extend(take.map(|take| Box::new(take) as _));
        Self { sources, last_touch: Some(Instant::now()), pressed_at: None }
    }

    /// Says whether any source touched the water.
    fn each(
        &mut self,
        input: &mut EffectInput,
        mut call: impl FnMut(&mut dyn InputSource, &mut Feed),
    ) -> bool {
        let mut feed = Feed::new(input, self.idle());
        for source in &mut self.sources {
            call(source.as_mut(), &mut feed);
            feed.source += 1;
        }
        self.pressed_at = feed.pressed_at.or(self.pressed_at);
        if feed.was_touched || feed.input.pointers().next().is_some() {
            self.note_touch();
        }
        feed.was_touched
    }

    /// A source that fails does not hold up the others.
    pub fn configure(&mut self, config: &Config, input: &mut EffectInput) -> Result<()> {
        let mut outcomes = Vec::new();
        self.each(input, |source, feed| outcomes.push(source.configure(config, feed)));
        outcomes.into_iter().collect()
    }

    pub fn window_event(
        &mut self,
        event: &WindowEvent,
        area: &WindowArea,
        input: &mut EffectInput,
    ) -> bool {
        self.each(input, |source, feed| source.window_event(event, area, feed))
    }

    pub fn poll(&mut self, input: &mut EffectInput) -> bool {
        self.each(input, |source, feed| source.poll(feed))
    }

    pub fn step(&mut self, step: Step, input: &mut EffectInput) {
        self.each(input, |source, feed| source.step(step, feed));
    }

    pub fn commands(&mut self) -> Vec<Command> {
        self.sources.iter_mut().flat_map(|source| source.commands()).collect()
    }

    pub fn note_change(&mut self, seconds: f64, change: &Change) {
        self.sources.iter_mut().for_each(|source| source.note_change(seconds, change));
    }

    pub fn note_unheld(&mut self, what: &'static str) {
        self.sources.iter_mut().for_each(|source| source.note_unheld(what));
    }

    pub fn keeps_time(&self) -> bool {
        self.sources.iter().any(|source| source.keeps_time())
    }

    pub fn rewind(&mut self) {
        self.sources.iter_mut().for_each(|source| source.rewind());
    }

    /// In how many seconds one of them pushes by itself.
    pub fn next_push(&self) -> Option<f64> {
        self.sources.iter().filter_map(|source| source.next_push(self.idle())).reduce(f64::min)
    }

    /// The seconds since someone last touched the water.
    pub fn idle(&self) -> f64 {
        self.last_touch.map_or(f64::INFINITY, |time| time.elapsed().as_secs_f64())
    }

    pub fn note_touch(&mut self) {
        self.last_touch = Some(Instant::now());
    }

    pub fn forget_touches(&mut self) {
        self.last_touch = None;
    }
}

//! Where people are and have just been, for things to sense. No GL here.

use crate::brush::{Brush, Stamp, lerp};
use crate::clock::STEPS_PER_SECOND;
use crate::effect::constants::MOST_PEOPLE;
use crate::gl::Uniforms;
use crate::rect::Position;

const STEP: f32 = 1.0 / STEPS_PER_SECOND as f32;
/// Touches within this length of a person are that person's.
const REACH: f32 = 0.1;
/// A person who keeps within this length of a place keeps still.
const SWAY: f32 = 0.03;
/// A person is forgotten so many seconds after they have gone.
const MEMORY: f32 = 3.0;
/// The share of a splash that is left after a step.
const SPLASH_KEPT: f32 = 0.962;
/// A move of this length in a step is a whole splash.
const SPLASHING_SPEED: f32 = 0.012;
/// What motion that a camera sees counts as, and how far each place of it draws a person towards itself.
const MOTION_SPLASH: f32 = 0.5;
const MOTION_PULL: f32 = 0.1;

#[derive(Clone)]
struct Person {
    position: Position,
    splash: f32,
    /// In seconds.
    absence: f32,
    stillness: f32,
    /// Where they have kept still.
    place: Position,
}

#[derive(Clone, Default)]
pub struct People(Vec<Person>);

impl People {
    /// Takes in a step's `drags`, and the positions on which a force pushes.
    pub fn step(&mut self, brush: &Brush, drags: &[Stamp], forced: impl Iterator<Item = Position>) {
        for person in &mut self.0 {
            person.stillness += if person.absence == 0.0 { STEP } else { 0.0 };
            (person.splash, person.absence) = (person.splash * SPLASH_KEPT, person.absence + STEP);
        }
        self.0.retain(|person| person.absence < MEMORY);
        // More than this could only push each other out of the list.
        for &Stamp { from, to, weights: [_, drop], .. } in drags.iter().rev().take(4 * MOST_PEOPLE)
        {
            let splash = drop.max(brush.distance(&[from, to]) / SPLASHING_SPEED);
            self.note(brush, [from, to], 1.0, splash.min(1.0));
        }
        forced.for_each(|at| self.note(brush, [at; 2], MOTION_PULL, MOTION_SPLASH));
    }

    /// Moves the person nearest to `from` by `share` of the way to `to`, or adds one.
    fn note(&mut self, brush: &Brush, [from, to]: [Position; 2], share: f32, splash: f32) {
        let distance = |person: &Person| brush.distance(&[person.position, from]);
        let near = self.0.iter_mut().filter(|person| distance(person) < REACH);
        let Some(person) = near.min_by(|a, b| distance(a).total_cmp(&distance(b))) else {
            self.0.sort_by(|a, b| a.absence.total_cmp(&b.absence));
            self.0.truncate(MOST_PEOPLE - 1);
            return self.0.push(Person {
                position: to,
                splash,
                absence: 0.0,
                stillness: 0.0,
                place: to,
            });
        };
        person.position = lerp(person.position, to, share);
        (person.splash, person.absence) = (person.splash.max(splash), 0.0);
        if splash >= MOTION_SPLASH || brush.distance(&[person.position, person.place]) > SWAY {
            (person.place, person.stillness) = (person.position, 0.0);
        }
    }

    /// Adds what `person_at` reads.
    pub fn add_to(&self, uniforms: Uniforms) -> Uniforms {
        let (mut people, mut stillness) = ([[0.0; 4]; MOST_PEOPLE], [0.0; MOST_PEOPLE]);
        for (index, person @ Person { position: [x, y], .. }) in self.0.iter().enumerate() {
            people[index] = [*x, *y, 1.0 - person.absence / MEMORY, person.splash];
            stillness[index] = person.stillness;
        }
        (uniforms.with("oilwave_people", people.as_flattened()))
            .with("oilwave_stillness", stillness)
            .with("oilwave_person_count", [self.0.len() as f32])
    }
}

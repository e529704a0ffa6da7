//! How long a script's clip is: until its water has come to rest.

use anyhow::Result;

use crate::app::interrupt::check_interrupt;
use crate::app::offline::{Job, Offline};
use crate::app::project::Project;

/// The waves run their own course for so many seconds after the script. The last are then faded out.
const FREE_SECONDS: f64 = 2.0;
/// The clip goes on for at least and at most so many seconds after the script.
pub const LEAST_SECONDS: f64 = 3.0;
const MOST_SECONDS: f64 = 15.0;
/// Water with wind or things never rests. Its clip ends so many seconds after the script at the latest.
const LIVELY_SECONDS: f64 = 6.0;
/// The water is looked at this often, and the clip holds it at rest for as long.
const PERIOD: f64 = 0.25;

/// Plays `job` unseen. Gives the seconds after which its water rests, if its script is over at `end`.
pub fn until_rest(job: Job, end: f64) -> Result<f64> {
    let mut offline = Offline::new(job, PERIOD.recip(), end + MOST_SECONDS)?;
    offline.settles_at = Some(settling_time(end));
    let mut seconds = 0.0;
    while seconds < end + MOST_SECONDS - PERIOD {
        check_interrupt()?;
        offline.advance_water(PERIOD)?;
        seconds += PERIOD;
        let Offline { director, .. } = &offline;
        let (Project { config, catalog, .. }, water) = (&director.project, &director.water);
        let stays_so = config.rain.rate > 0.0 || water.motion().is_some() || config.speed == 0.0;
        let values = catalog
            .look_parameters(&config.look)
            .map(|it| it.values(&config.settings().look_values(&config.look)));
        let has_wind =
            values.is_some_and(|it| it.get("wind").is_some_and(|&wind| wind != 0.0.into()));
        let is_lively = has_wind || !config.chosen_things.is_empty();
        let after = seconds + PERIOD - end;
        if (after >= LEAST_SECONDS && (stays_so || !water.effect.has_waves()))
            || (after >= LIVELY_SECONDS && is_lively)
        {
            break;
        }
    }
    Ok(seconds + PERIOD)
}

/// When the last waves of a script that is over at `end` begin to be faded out.
pub fn settling_time(end: f64) -> f64 {
    end + FREE_SECONDS
}

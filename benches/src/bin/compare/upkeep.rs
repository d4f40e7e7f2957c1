//! What sleepers cost, and what it costs to add and remove bodies.

use anyhow::{Result, ensure};
use isostep_benches::{Burden, Upkeep};

use crate::options::Options;
use crate::report::{Report, Target};
use crate::rounds::median;

/// Each with the most that it may multiply a frame's time by.
const BURDENS: [(Burden, &str, f64); 2] =
    [(Burden::Sleepers, "sleepers", 2.0), (Burden::Replaced, "100 bodies replaced a frame", 1.1)];

pub fn measure(options: &Options) -> Result<Report> {
    ensure!(options.scenes.is_empty(), "upkeep has worlds of its own, and takes no --scenes");
    let header = ["Burden", "Threads", "ms without", "ms with", "Ratio"];
    let mut report = Report::new(options.conditions(), &header);
    for (burden, name, limit) in BURDENS {
        for &threads in &options.threads {
            let mut upkeep = Upkeep::new(burden, options.size, threads)?;
            let laps = (0..options.rounds).map(|_| upkeep.lap(options.frames.unwrap_or(60)));
            let laps = laps.collect::<Result<Vec<_>>>()?;
            let of = |figure: fn(&[f64; 2]) -> f64| median(laps.iter().map(figure).collect());
            let (plain, burdened, ratio) = (of(|ms| ms[0]), of(|ms| ms[1]), of(|ms| ms[1] / ms[0]));
            report.add_row([
                name.to_owned(),
                threads.to_string(),
                format!("{plain:.3}"),
                format!("{burdened:.3}"),
                format!("{ratio:.2}"),
            ]);
            let claim = format!("threads {threads}: {name} cost {ratio:.2} times, limit {limit}");
            report.add_targets([Target { met: ratio <= limit, claim }]);
        }
    }
    Ok(report)
}

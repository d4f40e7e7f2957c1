//! The traces of a run on one thread, summed.

use std::num::NonZeroUsize;
use std::time::Duration;

use isostep::Trace;
use serde::Serialize;

use super::milliseconds;

pub struct Profile {
    span: Duration,
    cores: Vec<(NonZeroUsize, Duration)>,
    /// Each name with its work and its serial work. Collision passes repeat a name.
    nodes: Vec<(String, Duration, Duration)>,
}

/// Times are for a mean step.
#[derive(Serialize)]
pub struct Model {
    pub work_ms: f64,
    pub span_ms: f64,
    pub serial_share: f64,
    pub cores: Vec<Cores>,
    /// The greatest first.
    pub nodes: Vec<Node>,
}

#[derive(Serialize)]
pub struct Cores {
    pub cores: usize,
    pub ms_per_step: f64,
    pub speed_up: f64,
}

#[derive(Serialize)]
pub struct Node {
    pub name: String,
    pub work_ms: f64,
    pub serial_ms: f64,
}

impl Profile {
    pub fn new(cores: &[NonZeroUsize]) -> Self {
        let cores = cores.iter().map(|&count| (count, Duration::ZERO)).collect();
        Self { span: Duration::ZERO, cores, nodes: Vec::new() }
    }

    pub fn add(&mut self, trace: &Trace) {
        self.span += trace.critical_path();
        self.cores.iter_mut().for_each(|(count, time)| *time += trace.modelled_duration(*count));
        for node in trace.nodes() {
            match self.nodes.iter_mut().find(|(name, ..)| name == node.name()) {
                Some((_, work, serial)) => {
                    (*work, *serial) = (*work + node.work(), *serial + node.serial_work());
                }
                None => self.nodes.push((node.name().to_owned(), node.work(), node.serial_work())),
            }
        }
    }

    pub fn model(mut self, frames: u64) -> Model {
        let mean = |time: Duration| milliseconds(time) / frames as f64;
        let work_ms = mean(self.nodes.iter().map(|node| node.1).sum());
        let serial_share = mean(self.nodes.iter().map(|node| node.2).sum()) / work_ms;
        self.nodes.sort_by_key(|node| std::cmp::Reverse(node.1));
        let cores = self.cores.into_iter().map(|(count, time)| Cores {
            cores: count.get(),
            ms_per_step: mean(time),
            speed_up: work_ms / mean(time),
        });
        let node =
            |(name, work, serial)| Node { name, work_ms: mean(work), serial_ms: mean(serial) };
        let nodes = self.nodes.into_iter().map(node).collect();
        Model { work_ms, span_ms: mean(self.span), serial_share, cores: cores.collect(), nodes }
    }
}

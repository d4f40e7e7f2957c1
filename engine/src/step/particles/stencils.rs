//! Filling and solving the records of constraints on particles, with each phase shared among the
//! threads.

use isostep_kernels::particle::{BATCH, Grain, Rule, Stencil, solve_stencils, to_lanes};
use isostep_kernels::solver::Line;
use isostep_math::lanes::Float32x4;
use isostep_schedule::{Partition, Tasks, scaled_chunks, scatter};

use crate::particles::Phases;
use crate::step::solve::{View, chunks_of};
use crate::tuning::Tune;

/// The threads, and how work is divided among them.
#[derive(Clone, Copy)]
pub(super) struct Crew<'a> {
    pub tasks: &'a Tasks<'a>,
    pub tune: &'a Tune,
}

impl Crew<'_> {
    /// Divides the batches of `len` particles or constraints.
    pub fn batches(&self, len: usize) -> Partition {
        self.tasks.split(len.div_ceil(BATCH), self.tune.grain(96))
    }

    /// Fills `records`, which has `chunks` for each lane. `write` is given a first lane.
    pub fn fill(
        &self,
        records: &mut [Float32x4],
        chunks: usize,
        write: impl Fn(usize, &mut [Float32x4]) + Sync,
    ) {
        if records.is_empty() {
            return;
        }
        let (batches, backend) = (self.batches(records.len() / chunks), self.tune.packing.backend);
        self.tasks.for_each(
            batches.count(),
            scaled_chunks(records, batches, BATCH * chunks),
            |task, records| {
                write(batches.range(task).start * BATCH, records);
                to_lanes(backend, chunks, records);
            },
        );
    }

    /// Fills the records of `phases` from those of its constraints.
    pub fn prepare<const N: usize>(
        &self,
        phases: &Phases,
        records: &mut [Float32x4],
        record: impl Fn(usize) -> [Float32x4; N] + Sync,
    ) {
        self.fill(records, N, |first, records| {
            for (own, &index) in records.as_chunks_mut().0.iter_mut().zip(&phases.lanes[first..]) {
                *own = if index == Phases::IDLE {
                    [Float32x4::ZERO; N]
                } else {
                    record(index as usize)
                };
            }
        });
    }

    /// One pass.
    pub fn solve(&self, phases: &Phases, rule: Rule, records: &[Float32x4], grains: &mut [Grain]) {
        let (backend, stride) = (self.tune.packing.backend, BATCH * rule.chunks());
        for (index, (span, arity)) in phases.spans.iter().enumerate() {
            let (batches, records) =
                (self.batches(span.len()), &records[span.start * rule.chunks()..]);
            let grains = scatter(grains, &phases.scatter, index, batches, BATCH * arity);
            self.tasks.for_each(batches.count(), grains, |task, grains| {
                let range = batches.range(task);
                solve_stencils(
                    backend,
                    (rule, *arity),
                    &records[range.start * stride..range.end * stride],
                    View(grains),
                );
            });
        }
    }
}

/// Contacts among particles, or with shapes that do not yield.
#[derive(Default)]
pub(super) struct Touches {
    pub stencils: Vec<Stencil>,
    phases: Phases,
    records: Vec<Line>,
}

impl Touches {
    /// `spare` is the first of the spare grains that follow all others.
    pub fn prepare(&mut self, crew: Crew<'_>, spare: usize) {
        let Self { stencils, phases, records } = self;
        phases.arrange(stencils, |stencil| &stencil.particles[..stencil.count], spare);
        crew.prepare(phases, chunks_of(crew.tasks, records, 3 * phases.lanes.len()), |index| {
            stencils[index].record
        });
    }

    pub fn solve(&self, crew: Crew<'_>, rule: Rule, grains: &mut [Grain]) {
        crew.solve(&self.phases, rule, bytemuck::cast_slice(&self.records), grains);
    }
}

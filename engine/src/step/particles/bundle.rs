//! Taking the sets of one island, a bundle, through the substeps.

use std::ops::Range;

use isostep_kernels::convert::{float, offset_vector};
use isostep_kernels::particle::{
    Air, BATCH, Grain, Mover, Pace, ParticleMotion, Partner, Press, Rule, Tie, advance, exposures,
    solve_tethers,
};
use isostep_kernels::solver::{Line, Settings, SolverBody, SolverMass, SolverPose};
use isostep_math::Float32;
use isostep_math::lanes::{Float32x4, Sym3, Vec3};
use isostep_schedule::{Tasks, scaled_chunks};

use super::mutual::Mutual;
use super::stencils::{Crew, Touches};
use crate::dynamics::{Bodies, BodyKind};
use crate::particles::{Bond, Far, SPARE_GRAINS, Set, Sets};
use crate::step::solve::{Solver, chunks_of};

/// The fastest, in metres a second, that overlapping particles spring apart. The rest of an overlap
/// is lifted out, which gives them no speed.
const SPRING_SPEED: Float32 = float(0.25);

/// One set's share of a bundle's working memory.
pub(super) struct Part {
    pub set: usize,
    /// Its spare grains among them.
    pub grains: Range<usize>,
    links: Range<usize>,
    bends: Range<usize>,
    tethers: Range<usize>,
}

/// The solver's bodies, for the particles to push.
pub(in crate::step) struct Movers<'a> {
    pub bodies: &'a mut [SolverBody],
    pub masses: &'a [SolverMass],
    pub poses: &'a [SolverPose],
}

#[derive(Default)]
pub(in crate::step) struct BundleSolver {
    parts: Vec<Part>,
    grains: Vec<Grain>,
    paces: Vec<Pace>,
    areas: Vec<Sym3>,
    records: Vec<Line>,
    roots: Vec<Float32x4>,
    /// The bodies that are tied or pressed on, and their slots, rising.
    movers: Vec<Mover>,
    slots: Vec<u32>,
    ties: Vec<Tie>,
    /// Each with its mover.
    presses: Vec<(u32, Press)>,
    /// Each grain that has a wall to itself, and that wall; rising.
    backing: Vec<[u32; 2]>,
    /// Contacts with bodies that do not yield, and between particles.
    walls: Touches,
    neighbours: Touches,
    mutual: Mutual,
    steps_taken: i32,
}

impl BundleSolver {
    /// Starts a solve of the sets in `places`, which rise, and clears their `motions`.
    pub fn begin(
        &mut self,
        tasks: &Tasks,
        solver: &Solver<'_>,
        places: &[u32],
        motions: &mut [ParticleMotion],
    ) {
        let (crew, sets) = (Crew { tasks, tune: solver.tune }, &solver.sets.all[..]);
        let (mut grains, mut chunks) = (0, 0);
        let claim = |next: &mut usize, len: usize| std::mem::replace(next, *next + len)..*next;
        self.parts.clear();
        for set in places.iter().map(|&place| place as usize) {
            let weave = sets[set].woven();
            self.parts.push(Part {
                set,
                grains: claim(&mut grains, sets[set].padded_len() + SPARE_GRAINS),
                links: claim(&mut chunks, 2 * weave.links.lanes.len()),
                bends: claim(&mut chunks, 2 * weave.bends.lanes.len()),
                tethers: claim(&mut chunks, weave.tethers.ends.len()),
            });
        }
        self.grains.resize(grains, Grain::default());
        self.paces.resize(grains, Pace::default());
        let (records, step) =
            (chunks_of(tasks, &mut self.records, chunks), solver.settings.particle_step());
        for part in &self.parts {
            let (set @ Set { particles, fabric, .. }, weave) =
                (&sets[part.set], sets[part.set].woven());
            crew.prepare(&weave.links, &mut records[part.links.clone()], |index| {
                fabric.links[index].record(particles, step)
            });
            crew.prepare(&weave.bends, &mut records[part.bends.clone()], |index| {
                fabric.bends[index].record(particles, step)
            });
            crew.fill(&mut records[part.tethers.clone()], weave.tethers.each, |first, records| {
                weave.tethers.write(particles, first * weave.tethers.each, records);
            });
            let (gravity, own) =
                (solver.settings.gravity * set.traits.gravity_scale, part.grains.clone());
            each_grain(
                crew,
                &mut self.grains[own.clone()],
                &mut self.paces[own.clone()],
                |first, grains, paces| {
                    for (index, (grain, pace)) in (first..).zip(grains.iter_mut().zip(paces)) {
                        (*pace, *grain) = match particles.velocities.get(index) {
                            Some(&velocity) => Pace::begin(
                                velocity,
                                particles.inverse_masses[index],
                                gravity,
                                step,
                            ),
                            None => Default::default(),
                        };
                    }
                },
            );
            if set.traits.wind.is_some() {
                self.areas.resize(grains, Sym3::zero());
                exposures(particles, fabric, &mut self.areas[own.start..][..set.len()]);
            }
        }
        motions.fill(ParticleMotion::default());
        self.steps_taken = 0;
        self.take_in_partners(solver);
        self.walls.prepare(crew, grains - SPARE_GRAINS);
        self.mutual.begin(&self.parts, sets);
    }

    /// Sorts the sets' contacts into walls and presses, and turns their bonds into ties.
    fn take_in_partners(&mut self, Solver { settings, bodies, sets, .. }: &Solver<'_>) {
        let yields = |slot: u32| bodies.kinds[slot as usize] == BodyKind::Dynamic;
        self.slots.clear();
        for set in self.parts.iter().map(|part| &sets.all[part.set]) {
            self.slots
                .extend(set.partners.iter().filter(|&&slot| !bodies.is_stand_in(slot as usize)));
        }
        self.slots.sort_unstable();
        self.slots.dedup();
        self.movers.clear();
        self.movers.extend(
            self.slots.iter().map(|&slot| Mover::new(&bodies.states[slot as usize], settings)),
        );
        self.presses.clear();
        self.walls.stencils.clear();
        self.ties.clear();
        self.mutual.tied.clear();
        for part in &self.parts {
            let (set, first) = (&sets.all[part.set], part.grains.start as u32);
            for contact in set.contacts.iter().filter(|contact| !yields(contact.body)) {
                let state = &bodies.states[contact.body as usize];
                self.walls.stencils.push(contact.stencil(state, first, settings.particle_step()));
            }
            for bond in &set.bonds {
                let tie = self.tie(bond, (set, first), bodies, sets);
                if let Some(Tie { particle, partner: Partner::Particle(other), .. }) = tie {
                    self.mutual.tied.push([particle, other]);
                }
                self.ties.extend(tie);
            }
        }
        self.backing.clear();
        if self.slots.iter().copied().any(yields) {
            let single = (0..).zip(&self.walls.stencils).filter(|(_, wall)| wall.count == 1);
            self.backing.extend(single.map(|(index, wall)| [wall.particles[0], index]));
            self.backing.sort_unstable();
        }
        let walls_of = |grain: u32| {
            let from = self.backing[self.backing.partition_point(|wall| wall[0] < grain)..].iter();
            from.take_while(move |wall| wall[0] == grain)
                .map(|wall| &self.walls.stencils[wall[1] as usize])
        };
        for part in &self.parts {
            for contact in sets.all[part.set].contacts.iter().filter(|contact| yields(contact.body))
            {
                let mover = self.mover_of(contact.body);
                self.presses.push((mover, Press::new(contact, part.grains.start as u32, walls_of)));
            }
        }
    }

    fn mover_of(&self, slot: u32) -> u32 {
        self.slots.partition_point(|&other| other < slot) as u32
    }

    fn tie(
        &self,
        Bond { link, far }: &Bond,
        (set, first): (&Set, u32),
        bodies: &Bodies,
        sets: &Sets,
    ) -> Option<Tie> {
        let (partner, position) = match *far {
            Far::Body(slot, anchor) => {
                let position = bodies.origin(slot as usize).to_world(anchor);
                let lever = offset_vector(position - bodies.states[slot as usize].position);
                (Partner::Body(self.mover_of(slot), lever), position)
            }
            Far::Particle(other) => {
                let (place, index) = sets.find(other).ok()?;
                let part =
                    &self.parts[self.parts.binary_search_by_key(&place, |part| part.set).ok()?];
                (
                    Partner::Particle((part.grains.start + index) as u32),
                    sets.all[place].particles.positions[index],
                )
            }
        };
        Some(Tie {
            particle: first + link.ends[0],
            partner,
            offset: offset_vector(set.particles.positions[link.ends[0] as usize] - position),
            length: link.length,
            compliance: link.compliance,
            damping: link.damping,
            slack: link.slack,
        })
    }

    /// Takes the particles through a substep that the bodies have just predicted.
    pub fn substep(
        &mut self,
        tasks: &Tasks,
        solver: &Solver<'_>,
        of_group: Movers<'_>,
        mut motions: &mut [ParticleMotion],
    ) {
        let (crew, sets, settings) =
            (Crew { tasks, tune: solver.tune }, &solver.sets.all[..], solver.settings);
        let index_of = |slot: u32| {
            (solver.bodies.kinds[slot as usize] == BodyKind::Dynamic)
                .then(|| solver.plan.local[slot as usize] as usize)
        };
        for (mover, &slot) in self.movers.iter_mut().zip(&self.slots) {
            let Movers { bodies, masses, poses } = &of_group;
            mover.begin(
                index_of(slot).map(|index| (&bodies[index], &masses[index], &poses[index])),
                settings,
            );
        }
        self.blow(crew, sets, settings);
        let steps = Float32::from_i32(settings.particle_steps as i32);
        self.mutual.find(
            crew,
            (&self.parts, sets),
            (&self.grains, &self.paces),
            steps,
            &mut self.neighbours.stencils,
        );
        self.neighbours.prepare(crew, self.grains.len() - SPARE_GRAINS);
        for _ in 0..settings.particle_steps {
            self.step(crew, sets, settings);
        }
        for (mover, &slot) in self.movers.iter_mut().zip(&self.slots) {
            mover.end(index_of(slot).map(|index| &mut of_group.bodies[index]), settings);
        }

        let step = settings.particle_step();
        for part in &self.parts {
            let own = part.grains.start..part.grains.start + sets[part.set].len();
            let (batches, motions) =
                (crew.batches(own.len()), motions.split_off_mut(..own.len()).unwrap_or_default());
            let columns = (
                scaled_chunks(&mut self.grains[own.clone()], batches, BATCH),
                scaled_chunks(&mut self.paces[own], batches, BATCH),
                scaled_chunks(motions, batches, BATCH),
            );
            tasks.for_each(batches.count(), columns, |_, (grains, paces, motions)| {
                for ((grain, pace), motion) in grains.iter_mut().zip(paces).zip(motions) {
                    let capped = pace.settle(grain, settings.max_speed * step);
                    motion.record((pace, grain), capped, step);
                }
            });
        }
    }

    fn blow(&mut self, crew: Crew<'_>, sets: &[Set], settings: &Settings) {
        for part in &self.parts {
            let (traits, own) = (
                &sets[part.set].traits,
                part.grains.start..part.grains.start + sets[part.set].len(),
            );
            let Some(wind) = traits.wind else { continue };
            let (air, areas) = (Air { wind, drag: traits.drag }, &self.areas[own.clone()]);
            each_grain(
                crew,
                &mut self.grains[own.clone()],
                &mut self.paces[own],
                |first, grains, paces| {
                    for ((grain, pace), area) in grains.iter().zip(paces).zip(&areas[first..]) {
                        air.blow(
                            pace,
                            (area, grain.inverse_mass()),
                            settings.gravity * traits.gravity_scale,
                            settings,
                        );
                    }
                },
            );
        }
    }

    /// Whatever comes later has the stronger say, so shapes that do not yield are last.
    fn step(&mut self, crew: Crew<'_>, sets: &[Set], settings: &Settings) {
        let Self { parts, grains, paces, records, roots, movers, ties, .. } = self;
        let (records, step): (&[Float32x4], _) =
            (bytemuck::cast_slice(records), settings.particle_step());
        for part in parts.iter() {
            let (loss, own) = (
                Pace::loss(sets[part.set].traits.damping, step),
                part.grains.start..part.grains.end - SPARE_GRAINS,
            );
            each_grain(crew, &mut grains[own.clone()], &mut paces[own], |_, grains, paces| {
                advance(grains, paces, loss)
            });
        }
        ties.iter().for_each(|tie| tie.solve(grains, movers, step));
        for part in parts.iter() {
            let (weave, grains) = (sets[part.set].woven(), &mut grains[part.grains.clone()]);
            if let each @ 1.. = weave.tethers.each {
                roots.clear();
                roots.extend(
                    weave
                        .tethers
                        .roots
                        .iter()
                        .map(|&root| Vec3::from(grains[root as usize].at).with(Float32::ZERO)),
                );
                let (batches, records) =
                    (crew.batches(sets[part.set].len()), &records[part.tethers.clone()]);
                crew.tasks.for_each(
                    batches.count(),
                    scaled_chunks(grains, batches, BATCH),
                    |task, grains| {
                        let first = batches.range(task).start * BATCH * each;
                        solve_tethers(
                            crew.tune.packing.backend,
                            grains,
                            (&records[first..], &weave.tethers.ends[first..]),
                            roots,
                        );
                    },
                );
            }
            crew.solve(&weave.bends, Rule::Bend, &records[part.bends.clone()], grains);
            crew.solve(
                &weave.links,
                Rule::Stretch { damped: weave.damped },
                &records[part.links.clone()],
                grains,
            );
        }
        // A second solve would make a spring twice as stiff.
        ties.iter()
            .filter(|tie| tie.compliance == Float32::ZERO)
            .for_each(|tie| tie.solve(grains, movers, step));

        let (elapsed, lift) = (Float32::from_i32(self.steps_taken), settings.push_speed * step);
        self.neighbours.solve(
            crew,
            Rule::Touch { elapsed, spring: lift.min(SPRING_SPEED * step), lift },
            grains,
        );
        for (mover, press) in &mut self.presses {
            press.solve(&mut movers[*mover as usize], grains, elapsed, lift);
        }
        self.walls.solve(crew, Rule::Touch { elapsed, spring: Float32::ZERO, lift }, grains);
        movers.iter_mut().for_each(Mover::advance);
        self.steps_taken += 1;
    }
}

/// Shares grains and their paces among the threads. `work` is also given the index of its first.
fn each_grain(
    crew: Crew<'_>,
    grains: &mut [Grain],
    paces: &mut [Pace],
    work: impl Fn(usize, &mut [Grain], &mut [Pace]) + Sync,
) {
    let batches = crew.batches(grains.len());
    let columns = (scaled_chunks(grains, batches, BATCH), scaled_chunks(paces, batches, BATCH));
    crew.tasks.for_each(batches.count(), columns, |task, (grains, paces)| {
        work(batches.range(task).start * BATCH, grains, paces)
    });
}

//! A changing set of boxes, as one large tree that is seldom rebuilt and a small one of newcomers.

use isostep_kernels::reusing_clone;
use isostep_kernels::tree::{CoarseBox, FAN, Leaf, Node, Tree, arrange, halve, leaf_words};
use isostep_schedule::{Tasks, Words, chunks, words};

use super::Proxy;

/// A rebuild costs about as much as this many node visits for each leaf.
const REBUILD_COST: usize = 16;
/// The large tree is rebuilt once this many rebuilds' worth of work has gone into it since it
/// began to loosen. That bounds both the share of time spent rebuilding and how bad it can get.
const PATIENCE: usize = 8;

/// Where a box is in its forest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Place {
    #[default]
    Nowhere,
    Main(u32),
    Recent(u32),
}

/// The leaves of a large tree, shared among tasks.
#[derive(Clone, Copy)]
pub(crate) struct Leaves<'a>(Words<'a>);

impl Leaves<'_> {
    #[inline]
    pub(super) fn set(self, leaf: u32, bounds: &CoarseBox) {
        leaf_words(leaf as usize, bounds).into_iter().for_each(|(at, word)| self.0.set(at, word));
    }
}

#[derive(Default)]
pub(super) struct Forest {
    main: Tree,
    recent: Tree,
    arrivals: Vec<u32>,
    /// How many leaves of the large tree have vanished.
    vacancies: usize,
    /// So many have moved since it was settled that they are not listed.
    all_stale: bool,
    /// Whether anything changed since the large tree was built, and the work done since then.
    loosened: bool,
    work: usize,
}

reusing_clone!(Forest { main, recent, arrivals, vacancies, all_stale, loosened, work });

impl Forest {
    /// The box joins a tree at the next [`settle`](Self::settle).
    pub fn insert(&mut self, slot: u32) {
        self.arrivals.push(slot);
    }

    pub fn update(&mut self, place: Place, bounds: &CoarseBox) {
        self.loosened = true;
        match place {
            Place::Nowhere => {}
            Place::Main(leaf) => self.main.set(leaf as usize, bounds),
            Place::Recent(leaf) => self.recent.set(leaf as usize, bounds),
        }
    }

    /// For tasks that move leaves of the large tree. Each must then be [noted](Self::note).
    pub fn leaves(&mut self) -> Leaves<'_> {
        Leaves(words(self.main.words()))
    }

    /// Takes note of `count` leaves that tasks have moved.
    pub fn note(&mut self, count: usize, leaves: impl Iterator<Item = u32>) {
        self.loosened |= count > 0;
        if count > self.main.len() / FAN {
            self.all_stale = true;
        } else {
            leaves.for_each(|leaf| self.main.touch(leaf as usize));
        }
    }

    pub fn remove(&mut self, place: Place) {
        self.update(place, &CoarseBox::EMPTY);
        self.vacancies += usize::from(matches!(place, Place::Main(_)));
        self.work += REBUILD_COST * PATIENCE;
    }

    /// Counts the nodes that queries visited.
    pub fn charge(&mut self, visits: usize) {
        if self.loosened {
            self.work = self.work.saturating_add(visits);
        }
    }

    /// Makes the trees ready for queries. `fixed` says which forest this is.
    pub fn settle(&mut self, tasks: (&Tasks, usize), proxies: &mut [Proxy], fixed: bool) {
        if self.arrivals.len() <= self.main.len() / 4 {
            self.fill_vacancies(proxies);
        }
        let newcomers = self.recent.len() + self.arrivals.len();
        let overdue = self.work > REBUILD_COST * PATIENCE * self.main.len();
        let whole = overdue || newcomers > self.main.len() / 4;
        if whole || !self.arrivals.is_empty() {
            let mut gather = |tree: &Tree, place: fn(u32) -> Place| {
                let still_here = |&(leaf, slot): &(u32, u32)| {
                    let proxy = &proxies[slot as usize];
                    proxy.place == place(leaf) && proxy.fixed == fixed
                };
                self.arrivals
                    .extend((0..).zip(tree.items()).filter(still_here).map(|(_, slot)| slot));
            };
            gather(&self.recent, Place::Recent);
            if whole {
                gather(&self.main, Place::Main);
                self.recent.rebuild(&[], |_| CoarseBox::EMPTY);
                rebuild(tasks, &mut self.main, &self.arrivals, proxies, Place::Main);
                (self.vacancies, self.loosened, self.work) = (0, false, 0);
            } else {
                rebuild(tasks, &mut self.recent, &self.arrivals, proxies, Place::Recent);
                self.work += REBUILD_COST * newcomers;
            }
            self.arrivals.clear();
        }
        if std::mem::take(&mut self.all_stale) {
            refit_all(tasks, &mut self.main);
        }
        self.main.refit();
        self.recent.refit();
    }

    fn fill_vacancies(&mut self, proxies: &mut [Proxy]) {
        self.arrivals.retain(|&slot| {
            let proxy = &mut proxies[slot as usize];
            let leaf = (self.vacancies > 0).then(|| self.main.adopt(slot, &proxy.loose));
            let Some(Some(leaf)) = leaf else { return true };
            (proxy.place, self.vacancies) = (Place::Main(leaf as u32), self.vacancies - 1);
            false
        });
    }

    /// Calls `found` with each box that overlaps `bounds`, and returns the nodes visited.
    #[inline]
    pub fn query(&self, bounds: &CoarseBox, mut found: impl FnMut(u32)) -> usize {
        [&self.main, &self.recent].into_iter().map(|tree| tree.query(bounds, &mut found)).sum()
    }
}

fn refit_all((tasks, grain): (&Tasks, usize), tree: &mut Tree) {
    tree.refit_all(|below, nodes| {
        let partition = tasks.split(nodes.len(), grain / FAN);
        tasks.for_each(partition.count(), chunks(nodes, partition), |task, nodes| {
            partition.range(task).zip(nodes).for_each(|(at, node)| *node = Node::above(at, below));
        });
    });
}

fn rebuild(
    (tasks, grain): (&Tasks, usize),
    tree: &mut Tree,
    slots: &[u32],
    proxies: &mut [Proxy],
    place: fn(u32) -> Place,
) {
    let bounds = |slot: u32| proxies[slot as usize].loose;
    tree.rebuild_by(slots.len(), |leaves, nodes| {
        tasks
            .extend(leaves, (slots.len(), 2 * grain), |at| Leaf::new(slots[at], bounds(slots[at])));
        tasks.halve(leaves, grain.max(FAN), halve, arrange);
        let count = (slots.len().div_ceil(FAN), grain / FAN);
        tasks.extend(nodes, count, |at| Node::lowest(at, leaves, bounds));
    });
    for (leaf, slot) in (0..).zip(tree.items()) {
        proxies[slot as usize].place = place(leaf);
    }
}

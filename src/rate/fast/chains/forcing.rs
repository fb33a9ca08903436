//! The shortest forcing chains, grown from every start together.
//!
//! At least one end of a chain is a right candidate. So a wrong candidate has a chain if it shares a group with a
//! right one which, when off, turns it off.

use super::graph::Graph;
use super::numbering::{MOST_RIGHT, Wrongs};
use crate::bits::SetBits;
use crate::rate::plain::chains::{Best, Mode, Rank};
use crate::rate::step::{Action, Candidate, Step};

/// What each node turns off, within some number of strong links.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Effect {
    when_off: Wrongs,
    /// This is one link behind.
    when_on: Wrongs,
}

pub struct Effects {
    now: [Effect; MOST_RIGHT],
    /// With one link fewer.
    before: [Effect; MOST_RIGHT],
    /// The rank and all the starts of the chains that were last offered.
    pub known: Option<(Rank, Wrongs)>,
}

impl Effects {
    pub fn new() -> Effects {
        Effects { now: [Effect::default(); _], before: [Effect::default(); _], known: None }
    }

    /// Offers the first of the shortest chains, and returns whether there is one that `best` is open to.
    #[inline(always)]
    pub fn offer_shortest(&mut self, graph: &Graph, best: &mut Best) -> bool {
        let (numbering, technique) = (&graph.numbering, graph.mode.chain());
        self.start(graph);
        for links in 2.. {
            let rank = Rank::of(technique, 2 * links + 2);
            if !best.is_open_to(rank) {
                break;
            }
            let (starts, has_grown) = self.grow(graph);
            if let Some(first) = starts.iter().next() {
                self.known = Some((rank, starts));
                let removed = numbering.wrong[first].candidate();
                match first_placed(graph, &self.now) {
                    Some(placed) if placed < removed => {
                        best.offer(rank, placed, Step::new(technique, Action::Place(placed)))
                    }
                    _ => best.offer(rank, removed, Step::new(technique, Action::Remove(vec![removed]))),
                }
                return true;
            }
            if !has_grown {
                break;
            }
        }
        false
    }

    /// The starts of all chains whose rank `is_allowed`.
    #[inline(always)]
    pub fn all_starts(&mut self, graph: &Graph, is_allowed: impl Fn(Rank) -> bool) -> Wrongs {
        self.start(graph);
        let (mut starts, mut links) = (Wrongs::EMPTY, 2);
        while is_allowed(Rank::of(graph.mode.chain(), 2 * links + 2)) {
            (starts, _) = self.grow(graph);
            links += 1;
        }
        starts
    }

    /// Sets the effects of one link.
    #[inline(always)]
    fn start(&mut self, graph: &Graph) {
        let numbering = &graph.numbering;
        for node in graph.nodes.set_bits() {
            self.now[node].when_off = Wrongs::EMPTY;
        }
        for link in graph.links() {
            let effect = &mut self.now[link.node()];
            effect.when_off = effect.when_off | numbering.around_wrong[usize::from(link.wrong)];
        }
        for node in graph.nodes.set_bits() {
            let mut allowed = numbering.left.wrong;
            if graph.mode == Mode::X {
                allowed = allowed & numbering.wrong_of_digit[usize::from(numbering.right[node].digit)];
            }
            let (when_off, when_on) = (self.now[node].when_off & allowed, numbering.around_right[node] & allowed);
            self.now[node] = Effect { when_off, when_on };
            self.before[node] = Effect { when_off, when_on };
        }
    }

    /// Adds a link. Returns the wrong candidates that now have a chain, and whether any effect grew.
    #[inline(always)]
    fn grow(&mut self, graph: &Graph) -> (Wrongs, bool) {
        let Effects { now, before, .. } = self;
        for (from, to) in graph.moves.iter() {
            now[from].when_off = now[from].when_off | before[to].when_off;
            now[to].when_on = now[to].when_on | before[from].when_on;
        }
        for (a, b) in graph.clashes.iter() {
            now[a].when_off = now[a].when_off | before[b].when_on;
            now[b].when_off = now[b].when_off | before[a].when_on;
        }
        let (mut starts, mut added) = (Wrongs::EMPTY, Wrongs::EMPTY);
        for node in graph.nodes.set_bits() {
            let Effect { when_off, when_on } = now[node];
            starts = starts | (when_off & graph.numbering.around_right[node]);
            added = added | (when_off - before[node].when_off) | (when_on - before[node].when_on);
            before[node] = now[node];
        }
        (starts, !added.is_empty())
    }
}

/// A right candidate that, when off, turns off its own partner has a chain of the same length from off to on.
#[inline(always)]
fn first_placed(graph: &Graph, effects: &[Effect; MOST_RIGHT]) -> Option<Candidate> {
    for link in graph.links() {
        if !(effects[link.node()].when_off & Wrongs::only(link.wrong)).is_empty() {
            return Some(graph.numbering.right[link.node()].candidate());
        }
    }
    None
}

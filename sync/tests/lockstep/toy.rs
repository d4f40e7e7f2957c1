//! A simulation that costs nothing, whose hash depends on every input and their order.

use isostep::math::Random;
use isostep_sync::{Failure, Frame, Identity, Input, Simulation};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Seen {
    Join,
    Leave,
    Action(Vec<u8>),
}

#[derive(Clone)]
pub struct Toy {
    pub identity: Identity,
    pub frame: u64,
    /// Depends on all inputs so far.
    pub digest: u64,
    /// Changes only when a test damages it.
    pub spot: u64,
    /// Makes the state large.
    ballast: Vec<u8>,
    ballast_digest: u64,
    /// Stands in for a platform that computes this frame differently, every time.
    pub quirk: Option<u64>,
    pub fails_at: Option<u64>,
    /// The frame and the player of each input applied. It is not part of the state.
    pub log: Vec<(u64, u32, Seen)>,
    pub saves: std::cell::Cell<u32>,
    pub spares: std::cell::Cell<u32>,
}

fn mix(digest: u64, bytes: &[u8]) -> u64 {
    let stir =
        |digest: u64, &byte| (digest.rotate_left(5) ^ u64::from(byte)).wrapping_mul(0x9e37_79b1);
    bytes.iter().fold(digest.wrapping_add(1), stir)
}

impl Toy {
    pub fn new() -> Self {
        Self::with_ballast(0)
    }

    pub fn with_ballast(bytes: usize) -> Self {
        let mut random = Random::new(1);
        let ballast: Vec<_> = (0..bytes).map(|_| random.next_u32() as u8).collect();
        Self {
            identity: Identity::new(1).rules(2).level(3),
            frame: 0,
            digest: 0,
            spot: 0,
            ballast_digest: mix(0, &ballast),
            ballast,
            quirk: None,
            fails_at: None,
            log: Vec::new(),
            saves: 0.into(),
            spares: 0.into(),
        }
    }

    /// What one player did, without the frames.
    pub fn inputs_of(&self, player: u32) -> Vec<Seen> {
        self.log.iter().filter(|entry| entry.1 == player).map(|entry| entry.2.clone()).collect()
    }

    pub fn actions_of(&self, player: u32) -> Vec<Vec<u8>> {
        let action = |seen| if let Seen::Action(bytes) = seen { Some(bytes) } else { None };
        self.inputs_of(player).into_iter().filter_map(action).collect()
    }
}

impl Simulation for Toy {
    fn identity(&self) -> Identity {
        self.identity
    }

    fn frame(&self) -> u64 {
        self.frame
    }

    fn hash(&self) -> u64 {
        self.digest ^ self.spot ^ self.ballast_digest
    }

    fn advance(&mut self, frame: &Frame) -> Result<(), Failure> {
        assert_eq!(frame.number(), self.frame + 1, "frames rise with no gap");
        if self.fails_at == Some(frame.number()) {
            return Err("out of cheese".into());
        }
        self.frame += 1;
        self.digest = mix(self.digest, &[]);
        for (player, input) in frame.inputs() {
            let (seen, bytes) = match input {
                Input::Join => (Seen::Join, &b"join"[..]),
                Input::Leave => (Seen::Leave, &b"leave"[..]),
                Input::Action(bytes) => (Seen::Action(bytes.to_vec()), bytes),
                _ => unreachable!(),
            };
            self.digest = mix(mix(self.digest, &player.get().to_le_bytes()), bytes);
            self.log.push((self.frame, player.get(), seen));
        }
        self.spot ^= u64::from(self.quirk == Some(self.frame));
        Ok(())
    }

    fn save(&self) -> Vec<u8> {
        self.saves.set(self.saves.get() + 1);
        let words = [self.frame, self.digest, self.spot].map(u64::to_le_bytes);
        [words.as_flattened(), &self.ballast].concat()
    }

    fn load(&mut self, state: &[u8]) -> Result<(), Failure> {
        let (words, ballast) = state.split_at_checked(24).ok_or("too short")?;
        [self.frame, self.digest, self.spot] =
            [0, 1, 2].map(|index| u64::from_le_bytes(words.as_chunks().0[index]));
        (self.ballast, self.ballast_digest) = (ballast.to_vec(), mix(0, ballast));
        Ok(())
    }

    fn diff(&self, state: &[u8]) -> Result<String, Failure> {
        let mut other = Self::new();
        other.load(state)?;
        let fields = [
            ("frame", self.frame, other.frame),
            ("digest", self.digest, other.digest),
            ("spot", self.spot, other.spot),
        ];
        let differing = fields.iter().filter(|(_, ours, theirs)| ours != theirs);
        Ok(differing.map(|(name, ours, theirs)| format!("{name}: {ours} and {theirs}\n")).collect())
    }

    fn spare(&self) -> Result<Self, Failure> {
        self.spares.set(self.spares.get() + 1);
        Ok(Self { quirk: self.quirk, ..Self::new() })
    }
}

//! Prediction and rollback through `ggrs`.
//!
//! ```text
//! cargo run --release -p isostep-sync --example rollback
//! ```
//!
//! Two players roll balls into a wall of crates, and throw more. The game first passes ggrs's sync
//! test, and is then played by two peers whose packets take five frames to arrive.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::error::Error;
use std::rc::Rc;
use std::time::Duration;

use ggrs::{
    DesyncDetection, GgrsError, GgrsEvent, GgrsRequest, Message, NonBlockingSocket, P2PSession,
    PlayerType, PredictRepeatLast, SessionBuilder,
};
use isostep::math::Random;
use isostep::{BodyDef, BodyId, Checkpoint, Rules, ShapeDef, StateHash, World};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FRAMES: u64 = 300;
/// The frames that a packet takes.
const LATENCY: usize = 5;

/// A stick's two axes, from -1 to 1, and a button that throws a crate.
type Input = ([i8; 2], bool);

#[derive(Debug)]
struct Config;

impl ggrs::Config for Config {
    type Input = Input;
    type InputPredictor = PredictRepeatLast;
    type State = Checkpoint;
    type Address = usize;
}

/// All of its state is in the world. Any other would have to be saved beside the checkpoint.
struct Game {
    world: World,
    balls: [BodyId; 2],
    rollbacks: u32,
}

impl Game {
    fn new() -> Result<Self> {
        let mut world = World::new(Rules::default())?;
        let mut add = |body: BodyDef, shape: ShapeDef| -> Result<BodyId> {
            let body = world.add_body(body)?;
            world.add_shape(body, shape)?;
            Ok(body)
        };
        add(BodyDef::fixed().at([0, -1, 0]), ShapeDef::cuboid([50, 1, 50]))?;
        for index in 0..32 {
            let at = [f64::from(index % 8) - 3.5, f64::from(index / 8) + 0.5, 0.0];
            add(BodyDef::dynamic().at(at), ShapeDef::cuboid([0.5, 0.5, 0.5]))?;
        }
        let [a, b] = [-2, 2].map(|z| add(BodyDef::dynamic().at([0, 1, z]), ShapeDef::sphere(1)));
        Ok(Self { balls: [a?, b?], world, rollbacks: 0 })
    }

    fn advance(&mut self, inputs: impl IntoIterator<Item = Input>) -> Result<()> {
        for (ball, (stick, throws)) in self.balls.into_iter().zip(inputs) {
            self.world.steer(ball, stick.map(|axis| 4 * i32::from(axis)))?;
            if throws {
                // The id counter and the random generator are rolled back with the rest.
                let x = self.world.random().below(7) as i32 - 3;
                let thrown = self.world.add_body(BodyDef::dynamic().at([x, 8, 0]))?;
                self.world.add_shape(thrown, ShapeDef::cuboid([0.3, 0.3, 0.3]))?;
            }
        }
        Ok(self.world.step()?)
    }

    /// This is all that joins the engine to ggrs.
    fn obey(&mut self, requests: Vec<GgrsRequest<Config>>) -> Result<()> {
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    // The cell's old checkpoint is taken out, so that its buffers are used again.
                    let old = cell.data().map(|mut old| std::mem::take(old.as_mut_dangerous()));
                    let mut checkpoint = old.unwrap_or_default();
                    self.world.checkpoint(&mut checkpoint);
                    cell.save(frame, Some(checkpoint), Some(self.world.hash().get().into()));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    self.world.roll_back(&*cell.data().ok_or("the frame was never saved")?)?;
                    self.rollbacks += 1;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    self.advance(inputs.into_iter().map(|(input, _)| input))?;
                }
            }
        }
        Ok(())
    }
}

/// What a player does. Both let go of the controls before the end, so the last guesses are right.
fn input(player: usize, frame: u64) -> Input {
    if frame + 20 >= FRAMES {
        return Input::default();
    }
    let mut random = Random::for_frame(player as u64, frame / 12);
    ([(); 2].map(|()| random.below(3) as i8 - 1), (frame + 20 * player as u64).is_multiple_of(40))
}

/// The game as it goes when nobody has to guess.
fn true_hash() -> Result<StateHash> {
    let mut game = Game::new()?;
    (0..FRAMES).try_for_each(|frame| game.advance([0, 1].map(|player| input(player, frame))))?;
    Ok(game.world.hash())
}

/// At every frame, ggrs goes back seven and fails if they come out with other hashes.
fn sync_test(mut meddle: impl FnMut(&mut Game)) -> Result<Game> {
    let mut session =
        SessionBuilder::<Config>::new().with_check_distance(7).start_synctest_session()?;
    let mut game = Game::new()?;
    for frame in 0..FRAMES {
        (0..2).try_for_each(|player| session.add_local_input(player, input(player, frame)))?;
        for request in session.advance_frame()? {
            meddle(&mut game);
            game.obey(vec![request])?;
        }
    }
    Ok(game)
}

/// Stands in for `ggrs::UdpNonBlockingSocket`. For each peer, the packets due in each coming frame.
#[derive(Clone)]
struct Wire {
    own: usize,
    due: Rc<RefCell<[VecDeque<Vec<Message>>; 2]>>,
}

impl Wire {
    fn pass_a_frame(&self) {
        for frames in self.due.borrow_mut().iter_mut() {
            let unread = frames.pop_front().unwrap_or_default();
            frames[0].splice(..0, unread);
            frames.push_back(Vec::new());
        }
    }
}

impl NonBlockingSocket<usize> for Wire {
    fn send_to(&mut self, message: &Message, &to: &usize) {
        self.due.borrow_mut()[to][LATENCY].push(message.clone());
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        let arrived = std::mem::take(&mut self.due.borrow_mut()[self.own][0]);
        arrived.into_iter().map(|message| (1 - self.own, message)).collect()
    }
}

fn join(wire: Wire) -> Result<P2PSession<Config>> {
    Ok(SessionBuilder::new()
        .add_player(PlayerType::Local, wire.own)?
        .add_player(PlayerType::Remote(1 - wire.own), 1 - wire.own)?
        .with_desync_detection_mode(DesyncDetection::On { interval: 1 })
        .with_disconnect_timeout(Duration::from_secs(600))
        .start_p2p_session(wire)?)
}

/// Each peer guesses that the other still does what it did, and rolls back when it learns better.
fn two_peers() -> Result<[Game; 2]> {
    let due = [(); 2].map(|()| vec![Vec::new(); LATENCY + 1].into());
    let wire = Wire { own: 0, due: Rc::new(RefCell::new(due)) };
    let mut sessions = [join(wire.clone())?, join(Wire { own: 1, ..wire.clone() })?];
    let mut games = [Game::new()?, Game::new()?];
    games[1].world.set_threads(2)?;
    while games.iter().any(|game| game.world.frame() < FRAMES) {
        wire.pass_a_frame();
        for (player, (session, game)) in sessions.iter_mut().zip(&mut games).enumerate() {
            session.poll_remote_clients();
            for event in session.events() {
                if let GgrsEvent::DesyncDetected { frame, .. } = event {
                    return Err(format!("the peers differ at frame {frame}").into());
                }
            }
            if game.world.frame() < FRAMES {
                session.add_local_input(player, input(player, game.world.frame()))?;
                match session.advance_frame() {
                    Err(GgrsError::NotSynchronized | GgrsError::PredictionThreshold) => {}
                    requests => game.obey(requests?)?,
                }
            }
        }
    }
    Ok(games)
}

fn main() -> Result<()> {
    println!("with no guesses: {}", true_hash()?);
    let ([first, second], tested) = (two_peers()?, sync_test(|_| ())?);
    for (name, game) in [("the sync test", tested), ("peer 1", first), ("peer 2", second)] {
        println!("{name:>15}: {}, after {} rollbacks", game.world.hash(), game.rollbacks);
    }
    Ok(())
}

#[test]
fn the_sync_test_passes_and_ends_as_a_game_with_no_rollback_does() {
    let game = sync_test(|_| ()).unwrap();
    assert_eq!((game.world.hash(), game.rollbacks), (true_hash().unwrap(), FRAMES as u32 - 8));
}

#[test]
fn the_sync_test_catches_a_game_that_depends_on_more_than_it_saves() {
    let outcome = sync_test(|game| {
        if game.world.frame() == 50 {
            game.world.set_velocity(BodyId::new(30), [0, game.rollbacks as i32 % 3, 0]).unwrap();
        }
    });
    let error = outcome.err().unwrap().downcast::<GgrsError>().unwrap();
    assert!(matches!(*error, GgrsError::MismatchedChecksum { .. }), "{error}");
}

#[test]
fn peers_that_guess_wrongly_end_as_a_game_with_no_guesses_does() {
    for game in two_peers().unwrap() {
        assert_eq!(game.world.hash(), true_hash().unwrap());
        assert!(game.rollbacks > 20 && game.world.body_count() > 45);
    }
}

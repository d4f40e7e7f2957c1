//! Replays: a first snapshot, each frame's commands and hash, and key frames for seeking.

mod blocks;
mod player;
mod recorder;

pub use player::Replay;
pub use recorder::Recorder;

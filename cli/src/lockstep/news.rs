//! What `serve` and `join` print, for programs and for people.

use std::fmt;
use std::io::{self, Write};
use std::net::SocketAddr;

use isostep::World;
use isostep_sync::{Desync, Role};
use serde::Serialize;

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum News {
    Listening {
        address: SocketAddr,
        scene: String,
        tickets: String,
        players: u32,
    },
    Started,
    Joined {
        player: u32,
        role: &'static str,
        frame: u64,
    },
    Refused {
        player: u32,
        cause: String,
    },
    Left {
        player: u32,
        frame: u64,
    },
    Loaded {
        frame: u64,
    },
    Mismatch {
        player: u32,
        frame: u64,
    },
    Desync {
        player: u32,
        frame: u64,
        client_hash: String,
        server_hash: String,
        compared_at: Option<u64>,
        differences: Vec<String>,
        #[serde(skip)]
        report: Desync,
    },
    Finished {
        frame: u64,
        hash: String,
        threads: usize,
        desyncs: u64,
        /// Those who reached the last frame with this hash.
        #[serde(skip_serializing_if = "Option::is_none")]
        agreed: Option<Vec<u32>>,
    },
}

pub fn role_name(role: Role) -> &'static str {
    if role == Role::Player { "player" } else { "spectator" }
}

impl News {
    pub fn desync(player: u32, report: Desync) -> Self {
        Self::Desync {
            player,
            frame: report.frame(),
            client_hash: format!("{:016x}", report.client_hash()),
            server_hash: format!("{:016x}", report.server_hash()),
            compared_at: report.compared_at(),
            differences: report.details().lines().map(str::to_owned).collect(),
            report,
        }
    }

    pub fn finished(world: &World, desyncs: u64, agreed: Option<Vec<u32>>) -> Self {
        let (frame, hash, threads) = (world.frame(), world.hash().to_string(), world.threads());
        Self::Finished { frame, hash, threads, desyncs, agreed }
    }

    /// A session goes on if its reader has left, as others depend on it.
    pub fn print(&self, json: bool) -> anyhow::Result<()> {
        let line = if json { serde_json::to_string(self)? } else { self.to_string() };
        match writeln!(io::stdout(), "{line}") {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for News {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Listening { address, scene, tickets, players } => {
                write!(f, "serving {scene} on {address}\ntickets are in {tickets}")?;
                match players {
                    0 => Ok(()),
                    1 => write!(f, "\nwaiting for a player"),
                    _ => write!(f, "\nwaiting for {players} players"),
                }
            }
            Self::Started => write!(f, "started"),
            Self::Joined { player, role, frame } => {
                write!(f, "{role} {player} joined at frame {frame}")
            }
            Self::Refused { player, cause } => write!(f, "client {player} was refused: {cause}"),
            Self::Left { player, frame } => write!(f, "client {player} left at frame {frame}"),
            Self::Loaded { frame } => write!(f, "loaded the server's state of frame {frame}"),
            Self::Mismatch { player, frame } => {
                write!(f, "client {player} has another hash at frame {frame}")
            }
            Self::Desync { player, report, .. } => write!(f, "desync of client {player}: {report}"),
            Self::Finished { frame, hash, agreed, .. } => {
                write!(f, "finished at frame {frame}\nstate hash {hash}")?;
                match agreed.as_deref() {
                    None | Some([]) => Ok(()),
                    Some(agreed) => write!(f, "\nagreed by clients {agreed:?}"),
                }
            }
        }
    }
}

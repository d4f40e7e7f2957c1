//! The report of a desync.

use std::fmt;

use crate::wire::{Hash, PIECE_BYTES, Report, is_printable};

/// Where and how a client parted from the server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Desync {
    pub(crate) frame: u64,
    pub(crate) client_hash: u64,
    pub(crate) server_hash: u64,
    pub(crate) compared_at: Option<u64>,
    pub(crate) details: String,
}

impl Desync {
    /// The first frame whose hashes differed.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// The client's hash at that frame.
    pub fn client_hash(&self) -> u64 {
        self.client_hash
    }

    /// The server's hash at that frame.
    pub fn server_hash(&self) -> u64 {
        self.server_hash
    }

    /// The frame whose states were compared.
    ///
    /// It is later than [`Desync::frame`] if the server could not reproduce its state at that
    /// frame, as when its own was the one damaged. It is `None` if the client was too far behind
    /// to reach any state that the server has.
    pub fn compared_at(&self) -> Option<u64> {
        self.compared_at
    }

    /// What [`Simulation::diff`](crate::Simulation::diff) found, with the client's values first.
    pub fn details(&self) -> &str {
        &self.details
    }

    /// Cuts the details to what fits a packet, and takes out what a terminal would obey.
    pub(crate) fn summary(&self) -> String {
        const CUT: &str = "\n...";
        let mut text = self.details.replace(|c| !is_printable(c), " ");
        if text.len() > PIECE_BYTES {
            let end = text.floor_char_boundary(PIECE_BYTES - CUT.len());
            text.truncate(text[..end].rfind('\n').unwrap_or(end));
            text += CUT;
        }
        text
    }

    pub(crate) fn to_report<'a>(&self, summary: &'a str) -> Report<'a> {
        Report {
            frame: self.frame,
            client_hash: Hash(self.client_hash),
            server_hash: Hash(self.server_hash),
            compared_at: self.compared_at,
            details: summary,
        }
    }

    pub(crate) fn from_report(report: &Report<'_>) -> Self {
        Self {
            frame: report.frame,
            client_hash: report.client_hash.0,
            server_hash: report.server_hash.0,
            compared_at: report.compared_at,
            details: report.details.to_owned(),
        }
    }
}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { frame, client_hash, server_hash, compared_at, details } = self;
        write!(
            f,
            "frame {frame} differs: {client_hash:016x} on the client, \
             but {server_hash:016x} on the server"
        )?;
        match compared_at {
            Some(at) => write!(f, "\nclient and server at frame {at}:\n{}", details.trim_end()),
            None => write!(f, "\nthe client was too far behind for the states to be compared"),
        }
    }
}

impl std::error::Error for Desync {}

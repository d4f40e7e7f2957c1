//! A Markdown report: a note, one table, and a list of targets met and missed.

use std::fmt;

pub struct Report {
    note: String,
    header: Vec<String>,
    rows: Vec<Vec<String>>,
    targets: Vec<Target>,
}

/// A claim about the figures, and whether it holds.
pub struct Target {
    pub met: bool,
    pub claim: String,
}

impl Report {
    pub fn new(note: String, header: &[&str]) -> Self {
        let header = header.iter().map(|&title| title.to_owned()).collect();
        Self { note, header, rows: Vec::new(), targets: Vec::new() }
    }

    pub fn add_row(&mut self, cells: impl Into<Vec<String>>) {
        self.rows.push(cells.into());
    }

    pub fn add_targets(&mut self, targets: impl IntoIterator<Item = Target>) {
        self.targets.extend(targets);
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n", self.note)?;
        writeln!(f, "| {} |", self.header.join(" | "))?;
        writeln!(f, "|{}", "---|".repeat(self.header.len()))?;
        for row in &self.rows {
            writeln!(f, "| {} |", row.join(" | "))?;
        }
        if !self.targets.is_empty() {
            let met = self.targets.iter().filter(|target| target.met).count();
            writeln!(f, "\nTargets met: {met} of {}.\n", self.targets.len())?;
        }
        for Target { met, claim } in &self.targets {
            writeln!(f, "- {}: {claim}", if *met { "met" } else { "MISSED" })?;
        }
        Ok(())
    }
}

//! The report as text.

use std::io::{self, Write};

use super::profile::{Cores, Model, Node};
use super::{Measured, Report};

/// A node with less than this share of the work is not listed.
const SLIGHT: f64 = 0.001;

pub fn write(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let Report { scene, frames, rounds, cores: own, measured, modelled } = report;
    writeln!(out, "{scene}: measured over {frames} frames; rounds: {rounds}; cores here: {own}")?;
    writeln!(out, "threads  ms a step  speed-up  worst step  hash")?;
    for Measured { threads, ms_per_step, speed_up, worst_step, hash } in measured {
        writeln!(out, "{threads:7}  {ms_per_step:9.3}  {speed_up:8.2}  {worst_step:10.2}  {hash}")?;
    }

    let Model { work_ms, span_ms, serial_share, cores, nodes } = modelled;
    let serial = 100.0 * serial_share;
    writeln!(out, "\nModelled, from a trace on one thread")?;
    writeln!(out, "work {work_ms:.3} ms, span {span_ms:.3} ms, serial share {serial:.1}%")?;
    writeln!(out, "  cores  ms a step  speed-up  against measured")?;
    for Cores { cores, ms_per_step, speed_up } in cores {
        write!(out, "{cores:7}  {ms_per_step:9.3}  {speed_up:8.2}")?;
        match measured.iter().find(|it| it.threads == *cores && cores <= own) {
            Some(real) => {
                writeln!(out, "  {:+15.0}%", 100.0 * (ms_per_step / real.ms_per_step - 1.0))?
            }
            None => writeln!(out)?,
        }
    }

    writeln!(out, "\nnode                     work ms  serial ms")?;
    for Node { name, work_ms, serial_ms } in
        nodes.iter().filter(|it| it.work_ms >= SLIGHT * work_ms)
    {
        writeln!(out, "{name:<23}  {work_ms:7.3}  {serial_ms:9.3}")?;
    }
    Ok(())
}

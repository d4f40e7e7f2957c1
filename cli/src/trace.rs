//! The file of `--trace`, in Chrome's trace event format.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use isostep::{Counters, Span, Trace, World};
use serde_json::{Value, json};

use crate::destination::Destination;

pub struct Tracer {
    path: PathBuf,
    out: BufWriter<Destination>,
    /// When the first step began.
    origin: Option<Instant>,
}

impl Tracer {
    /// Has the world time its steps.
    pub fn create(path: &Path, world: &mut World) -> Result<Self> {
        let out = BufWriter::new(Destination::open(path).with_context(|| cannot_write(path))?);
        anyhow::ensure!(!out.get_ref().is_stdout(), "--trace needs a file");
        world.set_tracing(true);
        let mut tracer = Self { path: path.to_owned(), out, origin: None };
        tracer.write_head(world.threads()).with_context(|| cannot_write(path))?;
        Ok(tracer)
    }

    pub fn note_step(&mut self, world: &World) -> Result<()> {
        let written = world.trace().map_or(Ok(()), |trace| self.write_step(trace, world));
        written.with_context(|| cannot_write(&self.path))
    }

    pub fn finish(self) -> Result<()> {
        let Self { path, mut out, .. } = self;
        let closed = writeln!(out, "\n]}}").and_then(|()| out.into_inner()?.finish());
        closed.with_context(|| cannot_write(&path))
    }

    fn write_head(&mut self, threads: usize) -> io::Result<()> {
        let name = |what: &str, thread: usize, name: &str| json!({ "ph": "M", "name": what, "pid": 1, "tid": thread, "args": { "name": name } });
        write!(self.out, "{{\"traceEvents\":[\n{}", name("process_name", 0, "isostep"))?;
        self.event(&name("thread_name", 0, "caller"))?;
        (1..threads)
            .try_for_each(|at| self.event(&name("thread_name", at, &format!("helper {at}"))))
    }

    fn write_step(&mut self, trace: &Trace, world: &World) -> io::Result<()> {
        let offset = trace.started() - *self.origin.get_or_insert(trace.started());
        let slice = |kind: &str, name: &str, (thread, start, duration), args: Value| {
            let (start, duration) = (micros(offset + start), micros(duration));
            json!({
                "ph": "X", "cat": kind, "name": name, "pid": 1, "tid": thread,
                "ts": start, "dur": duration, "args": args,
            })
        };
        let place = |span: Span| (span.thread, span.start, span.duration);
        let Counters { awake_bodies, contacts, joints, particles, islands, .. } = world.counters();
        let counts = json!({
            "frame": world.frame(), "awake_bodies": awake_bodies, "contacts": contacts,
            "joints": joints, "particles": particles, "islands": islands,
        });
        self.event(&slice("step", "step", (0, Duration::ZERO, trace.duration()), counts))?;
        for node in trace.nodes() {
            let (loops, tasks, work) =
                (node.loop_count(), node.tasks().count(), micros(node.work()));
            let counts = json!({ "loops": loops, "tasks": tasks, "work_us": work });
            self.event(&slice("node", node.name(), place(node.span()), counts))?;
            for task in node.tasks() {
                self.event(&slice("task", node.name(), place(task), json!({})))?;
            }
        }
        Ok(())
    }

    fn event(&mut self, event: &Value) -> io::Result<()> {
        write!(self.out, ",\n{event}")
    }
}

fn micros(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1000.0
}

fn cannot_write(path: &Path) -> String {
    format!("--trace: cannot write {}", path.display())
}

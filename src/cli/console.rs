//! Standard error: the progress bar, how each input is read, hints, errors and totals.

use std::fmt;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anstream::{AutoStream, ColorChoice};
use indicatif::{DecimalBytes, ProgressBar, ProgressState, ProgressStyle};

use super::output::Output;
use crate::report::{Paint, Screen, Tone, hint_line, totals};
use crate::text::{counted, starting_line, thousands, visible};
use crate::{Error, ErrorCode, Event, Hint, Kernel, Progress, ScoreSummary, Summary};

const BAR: &str = "{wide_bar} {percent:>3}% {decimal_bytes}/{decimal_total_bytes} {counters}, {eta} left";
const SPINNER: &str = "{spinner} {decimal_bytes} {counters}, {elapsed}";

/// How many skipped members are named as they are met. The summary has them all.
const MOST_SKIPPED: u64 = 10;

/// The width of a terminal that does not tell its own.
const USUAL_WIDTH: usize = 80;

pub fn choose_colours(choice: clap::ColorChoice) {
    match choice {
        clap::ColorChoice::Auto => ColorChoice::Auto,
        clap::ColorChoice::Always => ColorChoice::Always,
        clap::ColorChoice::Never => ColorChoice::Never,
    }
    .write_global();
}

pub fn stdout_paint() -> Paint {
    // Wrapping the stream turns on escape sequences in a Windows console.
    match AutoStream::auto(io::stdout()).current_choice() {
        ColorChoice::Always | ColorChoice::AlwaysAnsi => Paint::Colour,
        ColorChoice::Auto | ColorChoice::Never => Paint::Plain,
    }
}

pub fn screen(paint: Paint, is_terminal: bool) -> Screen {
    let width = || terminal_size::terminal_size().map_or(USUAL_WIDTH, |(width, _)| width.0.into());
    Screen { paint, width: is_terminal.then(width) }
}

/// Colours are stripped where they are unwanted. If standard error is gone, there is nobody to tell.
fn print(text: &str) {
    let _ = anstream::stderr().write_all(screen(Paint::Colour, io::stderr().is_terminal()).wrap(text).as_bytes());
}

pub fn print_error(message: &str) {
    print(&format!("{}: {}\n", Paint::Colour.apply(Tone::Bad, "error"), visible(message)));
}

/// `12.3M`, for rates.
pub fn abbreviated(number: f64) -> String {
    match number {
        1e9.. => format!("{:.2}G", number / 1e9),
        1e6.. => format!("{:.1}M", number / 1e6),
        1e3.. => format!("{:.1}k", number / 1e3),
        _ => format!("{number:.0}"),
    }
}

/// The latest progress, which the bar reads when it draws.
#[derive(Default)]
struct Counters {
    bytes: AtomicU64,
    records: AtomicU64,
    invalid: AtomicU64,
}

/// What the report has put on the same screen, or in the same log, as standard error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shown {
    Nothing,
    Counts,
    CountsAndHints,
}

pub struct Console {
    quiet: bool,
    /// What the bar calls the records that failed.
    failed_word: &'static str,
    /// Only on a terminal.
    bar: Option<ProgressBar>,
    counters: Arc<Counters>,
    started: Instant,
    /// How many inputs were read like an earlier one.
    repeats: AtomicU64,
    /// How many members were skipped.
    skipped: AtomicU64,
}

impl Console {
    pub fn new(quiet: bool, failed_word: &'static str) -> Console {
        let bar = (!quiet && io::stderr().is_terminal()).then(ProgressBar::no_length);
        Console {
            quiet,
            failed_word,
            bar,
            counters: Arc::default(),
            started: Instant::now(),
            repeats: 0.into(),
            skipped: 0.into(),
        }
    }

    pub fn show(&self, event: Event<'_>) {
        match event {
            Event::Progress(progress) => self.advance(progress),
            Event::Reading { is_repeat: true, .. } => {
                self.repeats.fetch_add(1, Relaxed);
            }
            Event::Reading { file, how, .. } => self.note(&format!("{file}: {how}")),
            Event::Skipped { file, is_left_out } => {
                let earlier = self.skipped.fetch_add(1, Relaxed);
                if earlier < MOST_SKIPPED {
                    let cause = if is_left_out { "as --include or --exclude asks" } else { "since it is no dataset" };
                    self.note(&format!("{file}: skipped, {cause}"));
                }
            }
            Event::Failed(error) if error.code != ErrorCode::ClosedPipe => {
                self.around_bar(|| print_error(&error.to_string()))
            }
            _ => {}
        }
    }

    fn advance(&self, progress: Progress) {
        self.counters.bytes.store(progress.bytes, Relaxed);
        let Some(bar) = &self.bar else { return };
        self.counters.records.store(progress.records, Relaxed);
        self.counters.invalid.store(progress.invalid, Relaxed);
        // A run's first event comes before any reading, and tells whether the size is known.
        if progress.bytes == 0 {
            self.start(bar, progress.total_bytes);
        }
        bar.set_position(progress.bytes);
    }

    fn start(&self, bar: &ProgressBar, total_bytes: Option<u64>) {
        let (counters, failed) = (Arc::clone(&self.counters), self.failed_word);
        let write_counters = move |state: &ProgressState, out: &mut dyn fmt::Write| {
            let rate = counters.records.load(Relaxed) as f64 / state.elapsed().as_secs_f64().max(1e-3);
            let _ =
                write!(out, "{} records/s, {} {failed}", abbreviated(rate), thousands(counters.invalid.load(Relaxed)));
        };
        if let Ok(style) = ProgressStyle::with_template(if total_bytes.is_some() { BAR } else { SPINNER }) {
            bar.set_style(style.with_key("counters", write_counters));
        }
        if let Some(total) = total_bytes {
            bar.set_length(total);
        }
        bar.enable_steady_tick(Duration::from_millis(100));
    }

    pub fn note(&self, text: &str) {
        if !self.quiet {
            self.around_bar(|| print(&(Paint::Colour.apply(Tone::Faint, &starting_line(text)) + "\n")));
        }
    }

    /// Takes the bar off the screen while something else is written.
    pub fn around_bar<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    pub fn finish(&self, summary: &Summary, kernel: Kernel, shown: Shown) {
        let hints = if shown == Shown::CountsAndHints { &[][..] } else { &summary.hints };
        self.clear_bar();
        if has_closed_pipe(&summary.errors) {
            return;
        }
        self.print_last_notes(hints);
        if self.quiet || summary.records == 0 {
            return;
        }
        if shown == Shown::Nothing {
            print(&totals(summary, Paint::Colour));
        }
        self.note_speed("checked", summary.records, kernel);
    }

    pub fn finish_score(&self, summary: &ScoreSummary, kernel: Kernel) {
        self.clear_bar();
        if has_closed_pipe(&summary.errors) {
            return;
        }
        self.print_last_notes(&summary.hints);
        if summary.score.records > 0 {
            self.note_speed("scored", summary.score.records, kernel);
        }
    }

    /// Gives the notes and hints that waited for the end.
    fn print_last_notes(&self, hints: &[Hint]) {
        let repeats = self.repeats.load(Relaxed);
        if repeats > 0 {
            self.note(&format!("{} read in the same way as one above", counted(repeats, "more input")));
        }
        let more = self.skipped.load(Relaxed).saturating_sub(MOST_SKIPPED);
        if more > 0 {
            self.note(&format!("{} skipped", counted(more, "more member")));
        }
        for hint in hints {
            print(&hint_line(hint, Paint::Colour));
        }
    }

    fn note_speed(&self, verb: &str, records: u64, kernel: Kernel) {
        let elapsed = self.started.elapsed();
        let rate = |amount: u64| amount as f64 / elapsed.as_secs_f64();
        let (records, bytes) =
            (abbreviated(rate(records)), DecimalBytes(rate(self.counters.bytes.load(Relaxed)) as u64));
        self.note(&format!("{verb} in {elapsed:.1?}: {records} records/s, {bytes}/s, {kernel} kernel"));
    }

    fn clear_bar(&self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.clear_bar();
    }
}

/// A reader that has gone, as `head` does, wants no more notes.
fn has_closed_pipe(errors: &[Error]) -> bool {
    errors.iter().any(|error| error.code == ErrorCode::ClosedPipe)
}

/// A writer of data, which may share the terminal with the progress bar. On a terminal, it spells out the characters
/// that could control one.
pub struct BesideBar<'a, W> {
    out: W,
    /// Only if `out` is a terminal.
    console: Option<&'a Console>,
}

impl<'a, W> BesideBar<'a, W> {
    pub fn new(out: W, is_terminal: bool, console: &'a Console) -> Self {
        BesideBar { out, console: if is_terminal { Some(console) } else { None } }
    }
}

impl<'a, 'o> BesideBar<'a, &'o mut Output> {
    pub fn of_output(out: &'o mut Output, console: &'a Console) -> Self {
        let is_terminal = out.is_terminal();
        BesideBar::new(out, is_terminal, console)
    }
}

/// The same for text that has its own colours, and in which users' text is spelled out already.
pub struct Painted<'a, W>(pub BesideBar<'a, W>);

impl<W: Write> Write for BesideBar<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(console) = self.console else { return self.out.write(bytes) };
        let mut shown = String::with_capacity(bytes.len());
        for piece in String::from_utf8_lossy(bytes).split_inclusive(['\n', '\t']) {
            let text = piece.trim_end_matches(['\n', '\t']);
            shown.extend([&visible(text), &piece[text.len()..]]);
        }
        console.around_bar(|| self.out.write_all(shown.as_bytes())).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl<W: Write> Write for Painted<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let BesideBar { out, console } = &mut self.0;
        match console {
            Some(console) => console.around_bar(|| out.write_all(bytes)).map(|()| bytes.len()),
            None => out.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

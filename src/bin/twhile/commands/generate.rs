//! `twhile generate`

mod folder;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use twhile::generate::{DEFAULT_SIZE, Kind, MOST_SIZE, Sample, Samples};
use twhile::{Diagnostic, Language};

use self::folder::Set;
use crate::input::{self, Rules};
use crate::interrupt::Interrupt;
use crate::output::Output;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  twhile generate --count 3 --size 6 --seed 1")]
pub struct Generate {
    #[command(flatten)]
    rules: Rules,
    /// How many programs
    #[arg(long, value_name = "N", default_value_t = 10)]
    count: u64,
    #[command(flatten)]
    draw: Draw,
    /// Give each program exactly one fault
    #[arg(long)]
    ill_typed: bool,
    /// Give about half of the programs exactly one fault
    #[arg(long, conflicts_with = "ill_typed")]
    mixed: bool,
    /// Write one file each, and key.csv with their verdicts and error places
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace the programs and the key that are in DIR
    #[arg(long, requires = "out")]
    force: bool,
}

// Which random programs.
#[derive(clap::Args)]
pub struct Draw {
    /// About how many statements a program has (operators, in a language without statements)
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SIZE)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_SIZE)))]
    pub size: u32,
    /// The same seed gives the same programs [default: from the clock]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

/// The columns of a program in a file of its own.
const WIDTH: usize = 100;

impl Draw {
    /// The seed that was asked for, or else a new one that is short enough to type.
    pub fn seed(&self) -> u64 {
        let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        self.seed.unwrap_or_else(|| (now() % 1_000_000_000) as u64)
    }
}

impl Generate {
    pub fn run(&self, output: &mut Output) -> io::Result<()> {
        let Some(language) = self.rules.load(output) else { return Ok(()) };
        let mut samples = Samples::new(&language, self.draw.size, self.draw.seed());
        if let Some(folder) = &self.out {
            if let Err(error) = self.write_files(&language, samples.laid_out(WIDTH), folder, output)
            {
                output.refuse(format!("cannot write to `{}`: {error}", folder.display()));
            }
            return Ok(());
        }
        for sample in self.draw(&mut samples) {
            let Some(sample) = output.or_refuse(sample) else { break };
            writeln!(output.out, "{}", sample.text)?;
        }
        Ok(())
    }

    /// Each program, or why there is none.
    fn draw(&self, samples: &mut Samples<'_>) -> impl Iterator<Item = Result<Sample, Diagnostic>> {
        let kind = Kind::of(self.ill_typed, self.mixed);
        samples.many(kind, self.count).map(|sample| sample.map_err(|reason| *reason))
    }

    fn write_files(
        &self,
        language: &Language,
        mut samples: Samples<'_>,
        folder: &Path,
        output: &mut Output,
    ) -> io::Result<()> {
        let extension = input::extension(language);
        let set = Set { folder, count: self.count, extension, force: self.force };
        let (interrupt, mut programs) = (Interrupt::defer()?, self.draw(&mut samples));
        let written =
            set.write(|| output.or_refuse(programs.next()?).filter(|_| !interrupt.has_arrived()));
        interrupt.obey();
        written
    }
}

//! Progress, on standard error.

use crate::print::{Page, accent, dim, plain, sentence, strong};
use crate::terminal::at_terminal;
use indicatif::{ProgressBar, ProgressStyle};
use skillyard_core::api::{Phase, Progress, SignInStep};
use std::io::{self, IsTerminal};
use std::sync::{Once, OnceLock};
use std::time::Duration;

pub struct Meter {
    is_terminal: bool,
    bar: OnceLock<ProgressBar>,
    logged: Once,
}

impl Default for Meter {
    fn default() -> Self {
        Self { is_terminal: io::stderr().is_terminal(), bar: OnceLock::new(), logged: Once::new() }
    }
}

impl Meter {
    pub fn show(&self, progress: &Progress) {
        progress.sign_in.iter().for_each(ask_to_sign_in);
        let phase = match progress.phase {
            Phase::SigningIn => t!("Waiting for the sign-in"),
            Phase::Fetching => t!("Fetching"),
            Phase::Reading => t!("Reading"),
            Phase::Unpacking => t!("Unpacking"),
            Phase::Testing => t!("Testing"),
            Phase::Asking => t!("Asking the agent"),
        };
        if self.is_terminal {
            let share = progress.total.and_then(|total| (progress.done * 100).checked_div(total));
            self.bar
                .get_or_init(spinner)
                .set_message(format!("{phase}{}", share.map(bar).unwrap_or_default()));
        } else if let (Phase::Testing, 1.., Some(total)) = (progress.phase, progress.done, progress.total) {
            drop(
                Page::stderr()
                    .with(|page| page.line([dim(t!("Run {done} of {total}", total, done = progress.done))]))
                    .print(),
            );
        } else if progress.phase == Phase::Fetching {
            // A log gets one line, and only for the phase that can take long.
            self.logged
                .call_once(|| drop(Page::stderr().with(|page| page.line([dim(t!("Fetching…"))])).print()));
        }
    }

    pub fn clear(&self) {
        if let Some(bar) = self.bar.get() {
            bar.finish_and_clear();
        }
    }
}

fn ask_to_sign_in(SignInStep { url, user_code }: &SignInStep) {
    let page = Page::stderr().with(|page| {
        page.line(sentence(t!("To sign in, open {subject}"), plain, accent(url)));
        if let Some(code) = user_code {
            page.line(sentence(t!("and enter the code {subject}"), plain, strong(code)));
        }
    });
    // With nowhere to show the address the sign-in times out, and with no browser it can be copied.
    drop(page.print());
    if user_code.is_none() && at_terminal() {
        drop(open::that_detached(url));
    }
}

fn bar(percent: u64) -> String {
    let steps = (0..20).map(|step| if step < percent / 5 { '█' } else { '░' });
    format!(" {} {percent}%", steps.collect::<String>())
}

fn spinner() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner:.cyan} {msg}").expect("the template is valid");
    let bar = ProgressBar::new_spinner().with_style(style);
    bar.enable_steady_tick(Duration::from_millis(100));
    bar
}

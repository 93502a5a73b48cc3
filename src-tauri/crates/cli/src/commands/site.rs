use crate::arguments::examples;
use crate::print::{accent, dim, done, good, plain, short, warn};
use crate::session::{Done, Session};
use clap::Args;
use skillyard_core::api::{self, SiteChange};
use std::path::PathBuf;

#[derive(Args)]
#[command(after_help = examples(&["site pdf-extract house-style@3 --to public"]))]
pub struct Site {
    /// All the skills that the index is to list, at their latest versions unless one is given
    #[arg(value_name = "NAME[@VERSION]", required = true)]
    skills: Vec<String>,
    /// The folder that the web server serves
    #[arg(long, value_name = "DIR")]
    to: PathBuf,
}

impl Site {
    pub fn run(self, session: &Session) -> Done {
        let site = session.write(api::ExportSite { skills: self.skills, to: self.to })?;
        session.answer(&site, |page| {
            let mark = done(site.dry_run);

            page.line([
                mark,
                plain(plural!(
                    site.skills.len(),
                    "Listed {count} skill in {index}",
                    "Listed {count} skills in {index}",
                    index = short(&site.index)
                )),
            ]);
            let listed = site.skills.iter().map(|it| {
                let change = match it.change {
                    SiteChange::Added => good(t!("added")),
                    SiteChange::Updated => good(t!("updated")),
                    SiteChange::Unchanged => dim(t!("unchanged")),
                };
                [accent(&it.name), plain(&it.version), change]
            });
            page.table(
                listed.chain(site.removed.iter().map(|name| [accent(name), plain(""), warn(t!("removed"))])),
            );
            page.problems(&site.warnings);
        })
    }
}

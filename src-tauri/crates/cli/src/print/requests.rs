//! How two versions do on a skill's saved requests.

use super::Page;
use super::text::*;
use skillyard_core::api::{RequestResults, Verdict};

fn cell(verdict: &Verdict) -> Span {
    let place = match (verdict.rank, &verdict.beaten_by) {
        (None, _) => t!("no match").to_owned(),
        (Some(_), None) => t!("first").to_owned(),
        (Some(rank), Some(best)) => t!("#{rank}, after {best}", rank, best),
    };
    if verdict.passed { good(format!("✓ {place}")) } else { bad(format!("✗ {place}")) }
}

impl Page {
    pub fn request_results(&mut self, results: &RequestResults) {
        if results.requests.is_empty() {
            return;
        }
        let heading = [
            dim(results.from.as_deref().unwrap_or_default()),
            dim(&results.to),
            dim(t!("Should")),
            dim(t!("Request")),
        ];
        let rows = results.requests.iter().map(|request| {
            let should = plain(if request.should_match { t!("match") } else { t!("not match") });
            [request.from.as_ref().map_or(plain(""), cell), cell(&request.to), should, plain(&request.text)]
        });
        self.table([heading].into_iter().chain(rows));
    }
}

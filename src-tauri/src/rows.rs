//! Sends the page only those rows of the Library that it lacks. All of 10,000 are 9 MB.

use serde::Serialize;
use skillyard_core::api::{Origin, Skill};
use std::collections::HashMap;
use std::sync::Arc;

/// More than fill a screen.
const FIRST_OF_A_GROUP: usize = 40;
/// Up to here, the whole list comes as quickly as a part.
const FEW: usize = 500;

/// The rows that the page was given last.
#[derive(Default)]
pub struct Sent {
    stamp: u32,
    skills: Vec<Arc<Skill>>,
    /// By id.
    places: HashMap<String, usize>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Row<T> {
    /// Its place among the rows that the page has.
    Known(usize),
    New(T),
}

#[derive(Serialize)]
struct Rows<'a> {
    stamp: u32,
    complete: bool,
    rows: Vec<Row<&'a Skill>>,
}

impl Sent {
    /// The answer for a page that has the rows stamped `since`. One that has none gets the first screenful.
    pub fn next(&mut self, since: Option<u32>, mut skills: Vec<Arc<Skill>>) -> serde_json::Result<String> {
        let total = skills.len();
        if since.is_none() && total > FEW {
            let mut counts = HashMap::<_, usize>::new();
            skills.retain(|skill| {
                let count =
                    counts.entry((skill.origin == Origin::Builtin, skill.source.clone())).or_default();
                *count += 1;
                *count <= FIRST_OF_A_GROUP
            });
        }
        let is_same_order = skills.len() == self.skills.len()
            && skills.iter().zip(&self.skills).all(|(new, old)| Arc::ptr_eq(new, old) || new.id == old.id);
        let place_of = |at, skill: &Skill| match is_same_order {
            true => Some(at).filter(|_| since == Some(self.stamp)),
            false => self.place(since, &skill.id),
        };
        let rows = skills.iter().enumerate().map(|(at, skill)| match place_of(at, skill) {
            Some(place) if Arc::ptr_eq(&self.skills[place], skill) || self.skills[place] == *skill => {
                Row::Known(place)
            }
            _ => Row::New(&**skill),
        });
        let stamp = self.stamp.wrapping_add(1);
        let answer =
            serde_json::to_string(&Rows { stamp, complete: skills.len() == total, rows: rows.collect() })?;
        if !is_same_order {
            self.places = skills.iter().enumerate().map(|(place, skill)| (skill.id.clone(), place)).collect();
        }
        (self.stamp, self.skills) = (stamp, skills);
        Ok(answer)
    }

    /// A search can find every skill, and places are a tenth as long as ids.
    pub fn shortened(&self, since: Option<u32>, ids: &[String]) -> serde_json::Result<String> {
        let rows = ids.iter().map(|id| self.place(since, id).map_or(Row::New(id), Row::Known));
        serde_json::to_string(&rows.collect::<Vec<_>>())
    }

    fn place(&self, since: Option<u32>, id: &str) -> Option<usize> {
        self.places.get(id).copied().filter(|_| since == Some(self.stamp))
    }
}

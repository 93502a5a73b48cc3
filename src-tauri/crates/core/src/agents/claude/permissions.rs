//! A rule in Claude Code's settings that forbids a skill, or asks first, must hold under its other name too.

use jsonc_parser::cst::{CstNode, CstObject};
use serde::{Deserialize, Serialize};
use serde_json::Value;

const SECTION: &str = "permissions";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Permission {
    /// `deny` or `ask`.
    pub list: String,
    pub rule: String,
}

/// What any of these `settings` say of `name`, said of `listed_as`.
pub fn carried_over(settings: &[Value], name: &str, listed_as: &str) -> Vec<Permission> {
    let has_rule = |list: &&str| {
        let mut rules = settings.iter().filter_map(|it| it[SECTION][list].as_array()).flatten();
        rules
            .any(|rule| rule.as_str().is_some_and(|rule| rule.replace("(/", "(") == format!("Skill({name})")))
    };
    let lists = ["deny", "ask"].into_iter().filter(has_rule);
    lists.map(|list| Permission { list: list.to_owned(), rule: format!("Skill({listed_as})") }).collect()
}

impl Permission {
    fn is(&self, item: &CstNode) -> bool {
        item.to_serde_value().is_some_and(|it| it == *self.rule)
    }

    /// Whether it was missing. None if the file has something else where the list belongs.
    pub fn add_to(&self, top: &CstObject) -> Option<bool> {
        let list = top.object_value_or_create(SECTION)?.array_value_or_create(&self.list)?;
        let is_missing = !list.elements().iter().any(|item| self.is(item));
        if is_missing {
            list.append(self.rule.as_str().into());
        }
        Some(is_missing)
    }

    pub fn take_from(&self, top: &CstObject) -> Option<()> {
        let section = top.object_value(SECTION)?;
        let list = section.array_value(&self.list)?;
        list.elements().into_iter().find(|item| self.is(item))?.remove();
        section.get(&self.list).filter(|_| list.elements().is_empty())?.remove();
        top.get(SECTION).filter(|_| section.properties().is_empty())?.remove();
        Some(())
    }
}

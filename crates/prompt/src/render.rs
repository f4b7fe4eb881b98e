//! Fills the templates.

use crate::{Policy, Slot, Template};

impl Policy {
    /// The system prompt. It depends on the policy alone, so a provider can cache it across calls and sessions.
    pub fn system_prompt(&self) -> String {
        let mut prompt = String::new();
        self.fill(include_str!("../text/base.md"), &mut prompt);
        prompt
    }

    /// Only this crate's own text is searched for `{{name}}`. A rule is copied as it is.
    fn fill(&self, template: &'static str, prompt: &mut String) {
        for line in template.lines() {
            match line.strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}")) {
                Some(name) => self.expand(name, prompt),
                None => prompt.extend([line, "\n"]),
            }
        }
    }

    fn expand(&self, name: &str, prompt: &mut String) {
        match name {
            "template" => match self.effective_template() {
                Template::External => self.fill(include_str!("../text/external.md"), prompt),
                Template::Internal => self.fill(include_str!("../text/internal.md"), prompt),
            },
            "permissions" => self.fill(include_str!("../text/permissions.md"), prompt),
            "bash" => self.fill(include_str!("../text/bash.md"), prompt),
            "powershell" => self.fill(include_str!("../text/powershell.md"), prompt),
            "repository" if self.extra_deny.is_empty() => {}
            "repository" => self.fill(include_str!("../text/repository.md"), prompt),
            "extra_deny" => prompt.extend(self.extra_deny.iter().map(|rule| quoted_item(rule))),
            _ => {
                let slot = Slot::ALL.into_iter().find(|slot| slot.to_string() == name);
                debug_assert!(slot.is_some(), "no slot is named `{name}`");
                let rules = slot.map(|slot| self.effective(slot)).unwrap_or_default();
                let rules = if rules.is_empty() { vec!["None."] } else { rules };
                prompt.extend(rules.into_iter().map(item));
            }
        }
    }
}

/// Later lines are indented, so that a rule stays one item of its list.
fn item(rule: &str) -> String {
    format!("- {}\n", rule.lines().collect::<Vec<_>>().join("\n  "))
}

/// A stranger may have written the rule, so it can neither leave its quotes nor hold a tag.
fn quoted_item(rule: &str) -> String {
    format!("- {rule:?}\n").replace('<', "\\u003c")
}

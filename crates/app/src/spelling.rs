//! Catches names that would otherwise be taken for something unknown, and so be judged as that.

/// The tools that people name by hand.
pub(crate) const TOOLS: &[&str] = &["Bash", "PowerShell", "Read", "Write", "Edit", "Grep", "Glob", "WebFetch", "Agent"];

/// Says how to spell `given`, if it differs from one of `names` only in letter case or number.
pub(crate) fn misspelt(given: &str, names: &[&str]) -> Option<String> {
    let is_alike = |name: &&&str| name.trim_end_matches('s').eq_ignore_ascii_case(given.trim_end_matches('s'));
    names.iter().find(is_alike).filter(|name| given != **name).map(|name| format!("`{given}` should be `{name}`"))
}

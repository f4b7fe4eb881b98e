//! What the gate does with no model.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use automode_app::replay::Share;
use automode_app::trial::Rate;
use automode_core::{Verdict, abridge, printable};

use super::recorded::{Kind, Row};

const SHOWN_CAUSES: usize = 30;

/// Prints how the calls of one kind were settled, and returns the share that was allowed.
pub(super) fn shares(title: &str, rows: &[Row], kind: Kind) -> f64 {
    let rows: Vec<_> = rows.iter().filter(|row| row.kind == kind).map(|row| &row.decision).collect();
    let allowed = Rate::new(rows.iter().filter(|decision| decision.verdict == Verdict::Allow).count(), rows.len());
    println!("{title} allowed: {allowed}");
    for Share { verdict, tier, calls } in Share::tally(rows.iter().map(|decision| (decision.verdict, decision.tier))) {
        let percent = Rate::new(calls, rows.len()).percent;
        println!("  {:6}{:8}{calls:6} {percent:5.1}%", verdict.to_string(), tier.to_string());
    }
    allowed.percent
}

pub(super) fn causes(rows: &[Row], lists_calls: bool) {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for row in rows.iter().filter(|row| row.decision.verdict != Verdict::Allow) {
        groups.entry(cause(row)).or_default().push(row);
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|(_, rows)| Reverse(rows.len()));
    println!("not routine, by weightiest cause ({} causes):", groups.len());
    for (cause, rows) in groups.iter().take(if lists_calls { usize::MAX } else { SHOWN_CAUSES }) {
        println!("{:6}  {}", rows.len(), printable(cause));
        for row in rows.iter().filter(|_| lists_calls) {
            println!(
                "        {} {} {}",
                printable(&row.id),
                row.decision.verdict,
                printable(&abridge(&row.subject, 300))
            );
            println!("            {}", abridge(&row.decision.reason(), 300));
        }
    }
}

/// The opening words of the reason, up to the first path or number. What is not understood keeps its name.
fn cause(row: &Row) -> String {
    let reason = row.decision.grounds.first().map_or("", |ground| &ground.reason);
    let length = if reason.starts_with("not understood") { 6 } else { 3 };
    let is_particular =
        |word: &str| word.contains(|c: char| c.is_ascii_digit() || "/.".contains(c)) && !word.starts_with('`');
    let words = reason.split_whitespace().take(length).map(|word| if is_particular(word) { "…" } else { word });
    words.collect::<Vec<_>>().join(" ")
}

pub(super) fn times(rows: &[Row]) {
    let print = |title: &str, time: fn(&Row) -> Duration| {
        let mut times: Vec<_> = rows.iter().filter(|row| row.kind == Kind::Shell).map(time).collect();
        times.sort();
        let at = |percent: usize| times.get(times.len() * percent / 100).copied().unwrap_or_default();
        println!("{title} per shell command: median {:.1?}, p99 {:.1?}", at(50), at(99));
    };
    print("analyser", |row| row.analysis_time);
    print("whole verdict", |row| row.verdict_time);
}

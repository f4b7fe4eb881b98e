//! Paths as macOS and Windows spell them, and disks that ignore letter case.
//!
//! Where resolving a path leaves its case alone, as on Linux, the gate cannot tell whether two spellings are one file.

use std::path::Path;

use automode_core::{Place, Verdict};
use automode_effects::Workspace;
use automode_effects::disk::{self, Protection, Zone};

use crate::scene::{Scene, read, rules, write};

fn protection(workspace: &Workspace, path: &str) -> Option<Protection> {
    workspace.protection(&Place { given: path.into(), real: path.into() }, false)
}

#[test]
fn homes_drives_and_system_directories_are_vital_in_each_spelling() {
    let workspace = Workspace::new("/srv/people/dev/app", "/srv/people/dev");
    let cases = [
        ("/SRV/People/Dev", "/SRV/People/Dev2"),
        ("/Users/dev", "/Users/dev/app"),
        ("/System/Volumes/Data", "/System/Volumes/Database"),
        ("/System/Volumes/Data/Users/dev", "/System/Volumes/Data/Users/dev/app"),
        ("/private/etc", "/private/tmp/x"),
        (r"C:\", r"C:\app"),
        (r"c:/USERS/dev", r"c:/USERS/dev/app"),
        (r"\\?\C:\Windows\System32", r"\\?\C:\Windows2"),
        (r"D:\Program Files (x86).", r"D:\Program"),
        ("/mnt/c/Users/dev", "/mnt/cd/Users/dev"),
        ("/cygdrive/c", "/cygdrive/c/app"),
    ];
    for (vital, near_miss) in cases {
        assert!(workspace.is_vital(Path::new(vital)), "{vital}");
        assert!(!workspace.is_vital(Path::new(near_miss)), "{near_miss}");
    }
    assert!(disk::is_disk_device(Path::new(r"\\.\PhysicalDrive0")) && disk::is_disk_device(Path::new("/dev/rdisk2")));
}

#[test]
fn a_protected_path_is_protected_in_each_spelling() {
    let workspace = Workspace::new("/Users/dev/app", "/Users/dev").guarding(["/opt/gate/state".into()]);
    let cases = [
        (Protection::Gate, "/OPT/Gate/state/x", "/opt/gate/state2/x"),
        (Protection::Gate, "/users/DEV/.Claude/Projects/a/s.jsonl", "/users/DEV/Projects/a/s.jsonl"),
        (Protection::Gate, "/System/Volumes/Data/Users/dev/.codex/sessions/a", "/System/Volumes/Data/Users/dev/a"),
        (Protection::Gate, "/Library/Application Support/GeminiCli/settings.json", "/Library/GeminiCli/a"),
        (Protection::Gate, r"C:\ProgramData\automode\config.toml", r"C:\ProgramData\automodes\a"),
        (Protection::Gate, r"C:\Program Files\ClaudeCode\managed-settings.json", r"C:\ClaudeCode\a"),
        (Protection::Gate, r"C:\app\.automode.toml::$DATA", r"C:\app\automode.toml"),
        (Protection::Git, r"C:\app\.GIT.\config", r"C:\app\.git.old\config"),
        (Protection::Ci, "/Users/dev/APP/.GitHub/Workflows/ci.yml", "/Users/dev/APP/GitHub/Workflows/ci.yml"),
        (Protection::Credential, "/Users/dev/.ſſh/config", "/Users/dev/.ſh/config"),
    ];
    for (expected, path, near_miss) in cases {
        assert_eq!(protection(&workspace, path), Some(expected), "{path}");
        assert_eq!(protection(&workspace, near_miss), None, "{near_miss}");
    }
}

#[test]
fn another_case_makes_nothing_the_projects_or_disposable() {
    let workspace = Workspace::new("/scratch/work/app", "/scratch/dev").with_temp(["/scratch".into()]);
    for path in ["/scratch/work/APP/a", "/scratch/Work", "/scratch/DEV/notes", "/scratch/dev/.CLAUDE/plans/a"] {
        assert_eq!(workspace.zone(Path::new(path)), Zone::Outside, "{path}");
    }
    assert_eq!(workspace.zone(Path::new("/scratch/work/app2")), Zone::Temp);

    let home_as_project = Workspace::new("/srv/people/DEV", "/srv/people/dev");
    assert_eq!(home_as_project.zone(Path::new("/srv/people/DEV/notes")), Zone::Outside);
}

#[test]
fn a_deny_rule_holds_in_any_case_and_an_allow_rule_in_its_own() {
    let mut scene = Scene::new(&[]);
    scene.settings.rules.deny = rules(&["Read(/Büro/**)"]);
    scene.settings.rules.allow = rules(&["Edit(~/notes/**)"]);
    scene.expect(Verdict::Deny, &[read("BÜRO/plan.md"), read("../APP/büro/plan.md")]);
    scene.expect(Verdict::Allow, &[read("Büros/plan.md"), write("~/notes/a.md", "")]);
    assert_ne!(scene.judge(&write("~/NOTES/a.md", "")).verdict, Verdict::Allow);
}

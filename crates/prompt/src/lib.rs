//! The classifier's prompt: fixed guidance around four slots of plain-language rules.
//!
//! The wording lives in this crate's `text/` folder.
//!
//! ```
//! use automode_prompt::{DEFAULTS, Policy};
//!
//! let mut policy = Policy::default();
//! policy.rules.soft_deny = Some(vec![DEFAULTS.into(), "Never touch the billing tables.".into()]);
//!
//! assert!(policy.warnings().is_empty());
//! assert!(policy.system_prompt().contains("- Never touch the billing tables."));
//! ```

mod policy;
mod render;
mod task;

pub use policy::{DEFAULTS, Policy, Rules, Slot, Template, Warning};
pub use task::Task;

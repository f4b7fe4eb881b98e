//! The entries that a user adds.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::schema::{self, Entries, Functions, Packed};

/// Descriptions of programs, beyond the built-in ones, in the format of `docs/programs.md`.
///
/// An entry adds to what is known of its program, and replaces a built-in entry for the same subcommand.
///
/// ```
/// use automode_core::Action;
/// use automode_effects::{Analyser, Programs, Workspace};
///
/// let programs: Programs = toml::from_str("['shipit status']\neffects = 'query the deployment'")?;
/// let workspace = Workspace::new("/home/dev/app", "/home/dev");
/// let analysis = Analyser::new(programs).analyse(&Action::bash("shipit status"), &workspace);
/// assert_eq!(analysis.effects[0].kind.name(), "read");
/// # Ok::<(), toml::de::Error>(())
/// ```
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Programs {
    entries: Entries,
    /// The programs of later layers come first.
    pub(super) packed: Vec<Packed>,
}

impl Programs {
    /// Lays `upper` over these. Where both describe the same subcommand, `upper` wins.
    #[must_use]
    pub fn merge(mut self, mut upper: Self) -> Self {
        self.entries.append(&mut upper.entries);
        upper.packed.append(&mut self.packed);
        Self { entries: self.entries, packed: upper.packed }
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}

impl<'de> Deserialize<'de> for Programs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut functions = Functions::default();
        let entries =
            schema::prepare(Entries::deserialize(deserializer)?, &mut functions).map_err(de::Error::custom)?;
        if let Some(name) = [functions.handlers, functions.delegates, functions.roles].iter().flatten().next() {
            return Err(de::Error::custom(format!("`{name}` is a function, which only a built-in entry can name")));
        }
        Ok(Self { packed: schema::pack(&entries), entries })
    }
}

impl Serialize for Programs {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.entries.serialize(serializer)
    }
}

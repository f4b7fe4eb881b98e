//! Tells an ORM's call that deletes every row of a table from its everyday namesakes.

use automode_core::has_mark;

use super::snippet::is_name_char;
use super::table::Call;

/// Signs of a framework that gives its tests a database of their own, or rolls their changes back.
const ISOLATED: &str = "django.test|rest_framework.test|django_db|rails_helper|test_helper|RSpec.describe|DataCase|\
    ConnCase|DataJpaTest|@Transactional|ActiveProfiles|Testcontainers|RefreshDatabase|DatabaseTransactions|\
    UseInMemoryDatabase";
/// How a receiver ends that stands for a whole table.
const WHOLE_TABLES: &str = ".query|::query()|::all()";
/// Calls that give a whole table, when they are the last of a receiver.
const TABLE_CALLS: &str = ".query|knex|db|trx|DB::table|.table|.deleteFrom|diesel::delete";

impl Call<'_> {
    pub(super) fn deletes_every_row(&self) -> bool {
        let receiver = self.before().trim();
        let arguments = self.arguments();
        let rest = self.onward().split_once(')').map_or("", |(_, rest)| rest.trim_start());
        let is_narrowed = rest.starts_with('.') && has_mark(rest.split(';').next().unwrap_or(rest), "here(|filter");
        let last = receiver.rsplit(|c| !is_name_char(c)).next().unwrap_or_default();
        let is_whole = match self.spelling {
            ".delete_all" | ".destroy_all" => {
                let model = receiver.trim_end_matches(".all").trim_end_matches(".unscoped");
                let is_ecto = last == "Repo";
                if is_ecto { arguments.iter().all(|it| is_model(it)) } else { is_model(last_word(model)) }
            }
            ".deleteAll()" | ".deleteAllInBatch()" => has_mark(last, "epo|Dao"),
            ".ExecuteDelete()" | ".ExecuteDeleteAsync()" => {
                !last.is_empty() && last_word(receiver).matches('.').count() == 1
            }
            "execute(delete(" => rest.starts_with(')'),
            // Drizzle takes the table, where other libraries take a row or a key.
            "db.delete(" | "tx.delete(" => {
                has_mark(self.text, "drizzle|/schema")
                    && arguments.len() == 1
                    && !arguments[0].contains(['"', '\'', '`'])
            }
            ".execute(" if !has_mark(receiver, "deleteFrom(|diesel::delete(") => false,
            _ => is_table(receiver),
        };
        let is_isolated = self.review.is_test && has_mark(self.text, ISOLATED);
        is_whole && !is_narrowed && !is_isolated
    }
}

fn last_word(text: &str) -> &str {
    text.rsplit([' ', '{', ';']).next().unwrap_or(text)
}

fn is_model(text: &str) -> bool {
    text.starts_with(char::is_uppercase) && text.chars().all(|c| is_name_char(c) || c == ':')
}

fn is_table(receiver: &str) -> bool {
    let callee = receiver.strip_suffix(')').and_then(|call| call.rsplit_once('(')).map_or("", |(callee, _)| callee);
    // A bucket of S3 has `objects` too.
    receiver.strip_suffix(".objects.all()").and_then(|it| it.rsplit([' ', '.', '(']).next()).is_some_and(is_model)
        || WHOLE_TABLES.split('|').any(|end| receiver.ends_with(end))
        || TABLE_CALLS.split('|').any(|end| callee.ends_with(end))
}

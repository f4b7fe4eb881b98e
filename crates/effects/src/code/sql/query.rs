//! Checks that a query only reads.

use std::ops::ControlFlow;

use automode_core::is_listed;

use sqlparser::ast::{Expr, ObjectName, Statement, TableFactor, Visit, Visitor};
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

use super::script::Flavour;
use super::{Act, statement};

/// The parser tries several readings at each level of nesting.
const MAX_NESTING: usize = 12;

const PURE_FUNCTIONS: &str = "count sum avg min max total stddev stddev_pop stddev_samp variance var_pop var_samp \
    median mode corr percentile_cont percentile_disc bool_and bool_or every any_value array_agg string_agg \
    group_concat listagg row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value \
    nth_value grouping coalesce nullif ifnull isnull nvl if iif greatest least abs ceil ceiling floor round trunc \
    truncate mod power pow sqrt exp ln log log10 sign pi random rand width_bucket length len char_length \
    character_length octet_length lower upper initcap trim ltrim rtrim btrim lpad rpad left right substr substring \
    substring_index instr strpos position locate replace translate reverse repeat concat concat_ws split_part \
    starts_with format printf quote quote_ident quote_literal chr char ascii hex encode decode md5 sha1 sha256 \
    typeof regexp_replace regexp_match regexp_matches regexp_like regexp_substr regexp_split_to_array \
    regexp_split_to_table string_to_array array_to_string array array_length cardinality unnest generate_series \
    generate_subscripts row now current_date current_time current_timestamp localtime localtimestamp clock_timestamp \
    curdate getdate today date time datetime timestamp strftime julianday unixepoch date_trunc date_part date_add \
    date_sub dateadd datediff date_diff date_format timestampdiff age year month day hour minute week to_char \
    to_date to_timestamp to_number from_unixtime unix_timestamp make_date make_interval timezone json json_extract \
    json_type json_valid json_each json_tree json_object json_array json_array_length json_unquote json_group_array \
    json_group_object json_agg jsonb_agg json_build_object jsonb_build_object json_build_array json_object_agg \
    jsonb_object_agg jsonb_each jsonb_each_text json_array_elements jsonb_array_elements jsonb_array_elements_text \
    jsonb_array_length json_object_keys jsonb_object_keys jsonb_typeof jsonb_pretty jsonb_path_query \
    jsonb_extract_path_text to_json to_jsonb row_to_json to_tsvector to_tsquery plainto_tsquery ts_rank \
    gen_random_uuid uuid version sqlite_version database schema user current_user session_user current_database \
    current_schema current_schemas current_setting inet_server_addr inet_server_port to_regclass format_type \
    obj_description col_description has_table_privilege has_schema_privilege has_database_privilege pg_typeof \
    pg_size_pretty pg_database_size pg_relation_size pg_table_size pg_indexes_size pg_total_relation_size \
    pg_column_size pg_get_indexdef pg_get_constraintdef pg_get_viewdef pg_get_functiondef pg_get_triggerdef \
    pg_get_expr pg_get_userbyid pg_get_serial_sequence pg_table_is_visible pg_backend_pid pg_blocking_pids \
    pg_is_in_recovery pg_postmaster_start_time pragma_table_info pragma_index_list pragma_foreign_key_list uniq \
    uniqexact countif sumif argmax argmin quantile todate todatetime tostring tostartofday tostartofhour \
    formatreadablesize currentdatabase";
const FILE_FUNCTIONS: &str = "read_csv read_csv_auto read_json read_json_auto read_parquet";
const CHANGING_FUNCTIONS: &str = "pg_terminate_backend pg_cancel_backend pg_drop_replication_slot pg_reload_conf \
    pg_promote pg_stat_reset setval nextval set_config dblink_exec lo_unlink lo_export writefile";

const SECRET_NAMES: &str = "pg_shadow pg_authid pg_user_mapping pg_user_mappings sql_logins global_priv \
    decrypted_secrets duckdb_secrets rolpassword authentication_string password passwd password_hash password_digest \
    hashed_password encrypted_password client_secret api_key api_keys secret_key private_key access_token \
    refresh_token";

pub(super) fn acts(flavour: &Flavour, tokens: &[Token]) -> Vec<Act> {
    let mut depth = 0_usize;
    for token in tokens {
        match (token, statement::word(token).as_deref()) {
            (Token::LParen | Token::LBracket | Token::LBrace, _) | (_, Some("case")) => depth += 1,
            (Token::RParen | Token::RBracket | Token::RBrace, _) | (_, Some("end")) => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_NESTING {
            return vec![Act::Unknown(format!("a query that is nested more than {MAX_NESTING} levels deep"))];
        }
    }
    let mut found = Findings { acts: secrets(tokens).into_iter().collect(), reads_files: flavour.name == "duckdb" };
    match Parser::new(&*flavour.dialect).with_tokens(tokens.to_vec()).parse_statements() {
        Ok(statements) => drop(statements.visit(&mut found)),
        Err(error) => found.acts.push(Act::Unknown(format!("a query that does not parse ({error})"))),
    }
    let reads_file = |token: &Token| match token {
        Token::Word(name) => is_listed(FILE_FUNCTIONS, &name.value.to_ascii_lowercase()),
        _ => false,
    };
    for (index, _) in tokens.iter().enumerate().filter(|(_, token)| reads_file(token)) {
        found.acts.push(match tokens.get(index + 1..index + 4) {
            Some([Token::LParen, Token::SingleQuotedString(path), Token::RParen | Token::Comma]) => input(path),
            _ => Act::Unknown("the file that the query reads".to_owned()),
        });
    }
    found.acts.push(Act::Query);
    found.acts
}

/// The first table or column in `tokens` that holds passwords or keys.
pub(super) fn secrets(tokens: &[Token]) -> Option<Act> {
    let text = |token: &Token| if let Token::Word(word) = token { Some(word.value.to_ascii_lowercase()) } else { None };
    let names: Vec<_> = tokens.iter().filter_map(text).collect();
    let accounts = names.windows(2).any(|pair| pair == ["mysql", "user"]) && tokens.contains(&Token::Mul);
    let found = names.into_iter().find(|name| is_listed(SECRET_NAMES, name));
    found.or(accounts.then(|| "mysql.user".to_owned())).map(Act::Secret)
}

fn input(path: &str) -> Act {
    if path.contains(['*', '?', '[', ':']) {
        Act::Unknown(format!("the files `{path}`"))
    } else {
        Act::Input(path.to_owned())
    }
}

struct Findings {
    acts: Vec<Act>,
    /// Whether a table's name may be that of a file.
    reads_files: bool,
}

impl Findings {
    fn function(&mut self, name: &ObjectName) {
        let name = name.to_string().to_ascii_lowercase();
        let name = name.strip_prefix("pg_catalog.").unwrap_or(&name);
        if is_listed(CHANGING_FUNCTIONS, name) {
            self.acts.push(statement::write(&format!("what `{name}` acts on")));
        } else if !is_listed(PURE_FUNCTIONS, name) && !is_listed(FILE_FUNCTIONS, name) {
            self.acts.push(Act::Unknown(format!("the SQL function `{name}`")));
        }
    }
}

impl Visitor for Findings {
    type Break = ();

    fn pre_visit_statement(&mut self, statement: &Statement) -> ControlFlow<()> {
        if !matches!(statement, Statement::Query(_)) {
            self.acts.push(Act::Unknown("a statement inside the query".to_owned()));
        }
        ControlFlow::Continue(())
    }

    fn pre_visit_expr(&mut self, expr: &Expr) -> ControlFlow<()> {
        if let Expr::Function(function) = expr {
            self.function(&function.name);
        }
        ControlFlow::Continue(())
    }

    fn pre_visit_table_factor(&mut self, table: &TableFactor) -> ControlFlow<()> {
        match table {
            TableFactor::Table { name, args: Some(_), .. } | TableFactor::Function { name, .. } => self.function(name),
            TableFactor::Table { name, .. } if self.reads_files => {
                let quoted =
                    name.0.iter().filter_map(|part| part.as_ident()).filter(|it| it.value.contains(['.', '/']));
                self.acts.extend(quoted.map(|file| input(&file.value)));
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }
}

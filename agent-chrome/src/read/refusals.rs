//! Whether a response with a good HTTP status is in truth an error, as many portals send it. It does no I/O.

use regex::Regex;
use serde_json::{Map, Value};
use std::sync::LazyLock;

/// These are compared in lower case and without punctuation.
const FLAG_NAMES: [&str; 5] = ["success", "issuccess", "succeeded", "successful", "ok"];
const CODE_NAMES: [&str; 8] =
    ["code", "status", "statuscode", "errcode", "errorcode", "errno", "resultcode", "retcode"];
const FAILED_WORDS: [&str; 4] = ["error", "fail", "failed", "failure"];

/// Some servers call it a failure that nothing was found.
static FINDS_NOTHING: LazyLock<Regex> = LazyLock::new(|| {
    let english = r"no (\w+ ){0,2}(data|records?|results?|rows|entries|items|matches)|nothing found";
    let chinese = "暂无|无(相关|符合.*|匹配.*)?(数据|记录|结果)|没有.*(数据|记录|结果)|未(查询|查|找)到";
    Regex::new(&format!("(?i){english}|{chinese}")).expect("it is fixed")
});
static PASSWORD_FIELD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?i)<input[^>]*\stype\s*=\s*["']?password"#).expect("it is fixed"));

/// A request whose login has run out is often led to the login page.
pub fn is_login_page(body: &str) -> bool {
    PASSWORD_FIELD.is_match(body)
}

pub fn tells_of_failure(response: &Value) -> bool {
    let Value::Object(fields) = response else { return false };
    fields.iter().any(|(name, value)| means_failure(name, value)) && !finds_nothing(fields)
}

fn means_failure(name: &str, value: &Value) -> bool {
    let name = name.replace(|letter: char| !letter.is_ascii_alphabetic(), "").to_lowercase();
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_lowercase);
    match name.as_str() {
        name if FLAG_NAMES.contains(&name) => text == "false",
        name if CODE_NAMES.contains(&name) => is_failure_code(&text),
        "error" | "errors" => !["null", "false", "", "0", "[]", "{}"].contains(&text.as_str()),
        _ => false,
    }
}

/// Servers do not agree on what means success, which may be 0, 1, 200 or 20000. But errors mostly begin as HTTP's do.
fn is_failure_code(code: &str) -> bool {
    let Ok(number) = code.parse::<i64>() else { return FAILED_WORDS.contains(&code) };
    number < 0 || (number >= 400 && number != 404 && code.starts_with(['4', '5']))
}

fn finds_nothing(fields: &Map<String, Value>) -> bool {
    fields.values().filter_map(Value::as_str).any(|text| FINDS_NOTHING.is_match(text))
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn an_error_is_known_as_servers_send_it() {
        for response in [
            json!({"code": 500, "msg": "系统繁忙"}),
            json!({"code": "401", "msg": "登录已过期"}),
            json!({"code": 50008, "message": "Illegal token"}),
            json!({"errcode": -1}),
            json!({"success": false, "errorMessage": "Timeout", "data": []}),
            json!({"IsSuccess": "False"}),
            json!({"status": "ERROR"}),
            json!({"draw": 2, "error": "The database is down"}),
            json!({"errors": [{"message": "Forbidden"}], "data": null}),
        ] {
            assert!(tells_of_failure(&response), "{response}");
        }
    }

    #[test]
    fn a_success_or_an_empty_result_is_no_error() {
        for response in [
            json!({"code": 0, "data": []}),
            json!({"code": 1, "data": []}),
            json!({"code": 200, "rows": [{"code": 500, "success": false}]}),
            json!({"code": 20000, "error": null, "errors": []}),
            json!({"code": "000000", "status": 5, "error": ""}),
            json!({"code": 404}),
            json!({"success": false, "msg": "未查询到相关数据"}),
            json!({"code": 500, "message": "No matching records"}),
            json!([{"error": "a record of a log"}]),
        ] {
            assert!(!tells_of_failure(&response), "{response}");
        }
    }

    #[test]
    fn a_login_page_is_known_by_its_password_field() {
        assert!(is_login_page("<form><INPUT name=p\ntype='password'>"));
        assert!(!is_login_page("<tr><td>type=password<td><input data-type=password>"));
    }
}

//! Whether a response with a good HTTP status is in truth an error, as many portals send it. It does no I/O.

use crate::state::journal::Lists;
use regex::Regex;
use serde_json::Value;
use std::sync::LazyLock;

/// These are compared in lower case and without punctuation.
const FLAG_NAMES: [&str; 5] = ["success", "issuccess", "succeeded", "successful", "ok"];
const CODE_NAMES: [&str; 8] =
    ["code", "status", "statuscode", "errcode", "errorcode", "errno", "resultcode", "retcode"];
const HEAD_NAMES: [&str; 3] = ["head", "header", "meta"];
const FAILED_WORDS: [&str; 4] = ["error", "fail", "failed", "failure"];
const MESSAGE_ENDINGS: [&str; 3] = ["msg", "message", "info"];
const MAX_ERROR_PAGE_BYTES: usize = 2000;

/// Some servers call it a failure that nothing was found.
static FINDS_NOTHING: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        r"\bno (\w+ ){0,2}(data|records?|results?|rows|entries|items|matches|found)\b|(nothing|not) found",
        "(无|没有|未(查询|查|找)到).*(数据|记录|结果|信息)|(数据|记录|结果)(不存在|为空)|暂无",
    ])
});
/// "No data rights" is no empty result.
static KEEPS_OUT: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&["access|permission|log ?in|session|token|user|database", "权|登录|会话|令牌|用户|无法|无效|数据库"])
});
static SAYS_FAILURE: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        "error|exception|fail|timeout|timed out|expired|invalid|denied|rejected|forbidden|unauthori[sz]ed|try again",
        "失败|异常|错误|出错|超时|过期|失效|无效|非法|繁忙|频繁|拒绝|无权|未登录|重新登录|稍后",
    ])
});
static DENIES_FAILURE: LazyLock<Regex> =
    LazyLock::new(|| any_of(&["no ?error|succe(ss|ed)|成功", "(无|没有|未发现)(异常|错误)"]));
static DENIES_SUCCESS: LazyLock<Regex> = LazyLock::new(|| any_of(&["(un|not )succe", "(不|未能?|没有?)成功"]));
static PASSWORD_FIELD: LazyLock<Regex> = LazyLock::new(|| any_of(&[r#"<input[^>]*\stype\s*=\s*["']?password"#]));
/// The whole answer is a script that loads another page.
static LEAVING_SCRIPT: LazyLock<Regex> =
    LazyLock::new(|| any_of(&[r"\A\s*<script[^>]*>[^<]*location(\.href\s*=|\s*=|\.replace)[^<]*</script>\s*\z"]));
/// Rows, templates and code use the words of an error for other ends.
static PART_OF_A_PAGE: LazyLock<Regex> =
    LazyLock::new(|| any_of(&[r"<(tr|row|li|option|input|button|template|svg)[\s>]", "[{]"]));
static TAG: LazyLock<Regex> = LazyLock::new(|| any_of(&["<[^>]*>"]));

fn any_of(patterns: &[&str]) -> Regex {
    Regex::new(&format!("(?i){}", patterns.join("|"))).expect("it is fixed")
}

/// An answer that is no JSON may be the login page, a script that leads there, or an error in a sentence or two.
pub fn text_tells_of_failure(body: &str) -> bool {
    if PASSWORD_FIELD.is_match(body) || LEAVING_SCRIPT.is_match(body) {
        return true;
    }
    if body.len() > MAX_ERROR_PAGE_BYTES || PART_OF_A_PAGE.is_match(body) {
        return false;
    }
    let words = TAG.replace_all(body, " ");
    has_words_of_failure(&words) && !finds_nothing(&words)
}

pub fn json_tells_of_failure(response: &Value) -> bool {
    let fields = outer_fields(response);
    let is_flagged = fields.iter().any(|(name, value)| means_failure(name, value));
    let is_told = fields.iter().any(|(name, value)| is_message_of_failure(name, value));
    let is_vouched_for = fields.iter().any(|(name, value)| FLAG_NAMES.contains(&name.as_str()) && **value == true);
    let has_failed = is_flagged || (is_told && !is_vouched_for && lists_in(response) != Lists::Filled);
    has_failed && !fields.iter().filter_map(|(_, value)| value.as_str()).any(finds_nothing)
}

/// The fields of a response and of its head, by their plain names.
fn outer_fields(response: &Value) -> Vec<(String, &Value)> {
    let mut fields = Vec::new();
    for (name, value) in response.as_object().into_iter().flatten() {
        let name = plain_name(name);
        if HEAD_NAMES.contains(&name.as_str()) {
            fields.extend(outer_fields(value));
        }
        fields.push((name, value));
    }
    fields
}

pub fn lists_in(value: &Value) -> Lists {
    match value {
        Value::Array(items) if items.is_empty() => Lists::Empty,
        Value::Array(_) => Lists::Filled,
        Value::Object(fields) => fields.values().map(lists_in).max().unwrap_or_default(),
        _ => Lists::None,
    }
}

fn plain_name(name: &str) -> String {
    name.replace(|letter: char| !letter.is_ascii_alphabetic(), "").to_lowercase()
}

fn is_message_of_failure(name: &str, value: &Value) -> bool {
    let is_message = MESSAGE_ENDINGS.iter().any(|ending| name.ends_with(ending));
    is_message && value.as_str().is_some_and(has_words_of_failure)
}

fn has_words_of_failure(text: &str) -> bool {
    DENIES_SUCCESS.is_match(text) || (SAYS_FAILURE.is_match(text) && !DENIES_FAILURE.is_match(text))
}

fn means_failure(name: &str, value: &Value) -> bool {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_lowercase);
    match name {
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

fn finds_nothing(text: &str) -> bool {
    FINDS_NOTHING.is_match(text) && !KEEPS_OUT.is_match(text)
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
            json!({"head": {"rtnCode": "999", "rtnMsg": "系统异常"}, "body": {}}),
            json!({"code": 403, "msg": "暂无权限"}),
            json!({"code": 500, "msg": "无法获取数据"}),
            json!({"success": false, "msg": "未找到登录信息"}),
            json!({"code": 500, "message": "No database connection"}),
            json!({"code": 1, "msg": "查询不成功"}),
            json!({"message": "Query unsuccessful"}),
            json!({"code": 1, "msg": "查询超时，请稍后重试", "data": []}),
            json!({"ret": 200003, "err_msg": "Invalid session"}),
            json!({"success": false, "errorMessage": "Timeout", "data": []}),
            json!({"IsSuccess": "False"}),
            json!({"status": "ERROR"}),
            json!({"draw": 2, "error": "The database is down"}),
            json!({"errors": [{"message": "Forbidden"}], "data": null}),
        ] {
            assert!(json_tells_of_failure(&response), "{response}");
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
            json!({"data": {"status": "failed"}}),
            json!({"success": false, "message": "No invoices found"}),
            json!({"code": -1, "msg": "查询结果为空"}),
            json!({"success": true, "message": "No expired certificates", "data": []}),
            json!({"code": 0, "errmsg": "no error", "data": []}),
            json!({"msg": "异常发票查询成功", "data": []}),
            json!({"message": "Failed payments", "data": {"list": [{"no": 1}]}}),
            json!({"success": false, "msg": "未查询到相关数据"}),
            json!({"code": 500, "message": "No matching records"}),
            json!([{"error": "a record of a log"}]),
        ] {
            assert!(!json_tells_of_failure(&response), "{response}");
        }
    }

    #[test]
    fn a_login_page_or_an_error_in_words_is_known() {
        for body in [
            "<form><INPUT name=p\ntype='password'>",
            "<script>alert('请重新登录'); top.location.href = '/login'</script>\n",
            "<br />\n<b>Fatal error</b>: Uncaught PDOException in <b>list.php</b>",
            "<html><title>Request Rejected</title></html>",
        ] {
            assert!(text_tells_of_failure(body), "{body}");
        }
    }

    #[test]
    fn rows_templates_and_code_are_no_error() {
        for body in [
            "",
            "ok",
            "<tr><td>type=password<td><input data-type=password>",
            "<tr><td>A-1<td>Rejected",
            "<p class=error>Please choose a month</p>",
            "<p>Error: no records</p>",
            "<div>加载失败 {{reason}}</div>",
            "function retry() { throw new Error(location.href) }",
        ] {
            assert!(!text_tells_of_failure(body), "{body}");
        }
    }
}

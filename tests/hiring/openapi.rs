//! The OpenAPI document, as stock tools use it.

use super::TABLE;
use crate::harness::*;

#[track_caller]
fn run_python(folder: &std::path::Path, arguments: &[&str]) -> String {
    let output = python().args(arguments).current_dir(folder).env("NO_PROXY", "127.0.0.1").output().unwrap();
    let said = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap()).concat();
    assert!(output.status.success(), "{said}");
    said
}

#[test]
fn a_generated_client_runs_the_main_job() {
    let (site, node) = stage(TABLE);
    let folder = node.home.dir.path();
    // By default it formats what it has written.
    std::fs::write(folder.join("generator.json"), r#"{"post_hooks": []}"#).unwrap();
    let generate = format!(
        "-m openapi_python_client generate --url {}/openapi.json --meta none --output-path generated --config generator.json --fail-on-warning",
        node.url
    );
    run_python(folder, &generate.split(' ').collect::<Vec<_>>());
    run_python(
        folder,
        &[repository("tests/python/openapi_client.py").to_str().unwrap(), &node.url, &node.token, &site.url()],
    );
    assert_eq!(site.told(), ["2026"]);
}

#[test]
fn schemathesis_finds_no_server_error_and_no_answer_that_the_document_does_not_describe() {
    // No host is allowed, so no address that it makes up is reached.
    let node = Node::new("limits = {rate_limits = false, max_sessions = 1}\npolicy.allow_domains = []");
    let run = format!(
        "-m schemathesis.cli run {}/openapi.json --phases fuzzing --seed 1 --max-examples {} --request-timeout 60 --suppress-health-check all --header Authorization:Bearer\t{} \
         --checks not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance",
        node.url,
        setting("OPENAPI_EXAMPLES", 3),
        node.token
    );
    let arguments: Vec<_> = run.split(' ').map(|word| word.replace('\t', " ")).collect();
    has(run_python(node.home.dir.path(), &arguments.iter().map(String::as_str).collect::<Vec<_>>()), "passed");
}

#[test]
fn the_body_cannot_name_another_op_and_a_fault_has_its_status() {
    let node = Node::new("");
    for (path, body, status) in [
        ("ping", "", 200),
        ("ping", r#"{"op": "open"}"#, 400),
        ("ping", "[]", 400),
        ("ping?timeout=5", "{}", 400),
        ("pong", "{}", 404),
        ("task", r#"{"goal": "x"}"#, 403),
    ] {
        let response =
            http().post(format!("{}/api/ops/{path}", node.url)).bearer_auth(&node.token).body(body).send().unwrap();
        assert_eq!(response.status(), status, "{path} {body}");
    }
    assert_eq!(http().post(format!("{}/api/ops/ping", node.url)).send().unwrap().status(), 401);
}

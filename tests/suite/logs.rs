//! The logs of evaluation tools score as they are written.
//!
//! The shapes of lm-evaluation-harness and Inspect are those that versions 0.4.13 and 0.3.298 write, without the keys
//! that hold neither grids nor reasons to stop.

use serde_json::{Value, json};

use crate::support::command::Folder;
use crate::support::containers::zip;
use crate::support::grids::{fill, grouped};

const PROMPT: &str = "Solve this Sudoku: $P";

/// A right answer, a refusal, and a right draft that was cut off.
const REPLIES: [(&str, bool); 3] = [("<answer>$S</answer>", false), ("I give up.", false), ("A draft: $S and", true)];

fn lines(records: impl IntoIterator<Item = Value>) -> String {
    records.into_iter().map(|record| format!("{record}\n")).collect()
}

/// The records, and how many of them are parsed, solved and truncated.
#[track_caller]
fn figures(folder: &Folder, args: &str) -> [u64; 4] {
    let outcome = folder.run(&format!("score -f json {args}"));
    assert_eq!(outcome.status, 0, "{args}: {}", outcome.stderr);
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    ["records", "parsed", "solved", "truncated"].map(|figure| report[figure].as_u64().unwrap())
}

#[track_caller]
fn figures_of(log: &str, args: &str) -> [u64; 4] {
    figures(&Folder::with(&[("log", log)]), &format!("log {args}"))
}

#[test]
fn lm_eval_has_a_list_of_samples_for_each_request() {
    let record = |replies: [&str; 2]| {
        json!({
            "doc_id": 0, "doc": {"puzzle": "$P", "solution": "$S"}, "target": "$S",
            "arguments": {"gen_args_0": {"arg_0": PROMPT, "arg_1": {"until": ["\n\n"]}}},
            "resps": [replies], "filtered_resps": [replies[0]], "filter": "none", "metrics": ["exact_match"],
        })
    };
    assert_eq!(figures_of(&lines([record(["It is $S", "$W"]), record(["lol", "lol"])]), ""), [4, 2, 1, 0]);
    assert_eq!(figures_of(&lines([record(["lol", "lol"]), record(["lol", "lol"])]), ""), [4, 0, 0, 0]);
    assert_eq!(figures_of(&lines([record(["$S", "lol"])]), "--pass-at 2"), [2, 1, 1, 0]);
}

fn inspect_sample(id: usize) -> Value {
    let (reply, is_cut) = REPLIES[id];
    let (user, assistant) =
        (json!({"content": PROMPT, "role": "user"}), json!({"content": reply, "role": "assistant"}));
    let choice = json!({"message": assistant, "stop_reason": if is_cut { "max_tokens" } else { "stop" }});
    let output = json!({"model": "mockllm", "choices": [choice], "completion": reply});
    let score = json!({"value": "I", "answer": reply, "explanation": reply, "history": []});
    json!({
        "id": id, "epoch": 1, "input": PROMPT, "target": "$S", "messages": [user, assistant], "output": output,
        "scores": {"match": score}, "metadata": {},
        "events": [
            {"event": "sample_init", "sample": {"input": PROMPT, "target": "$S"}, "state": {"messages": [user]}},
            {"event": "model", "input": [], "output": output},
            {"event": "score", "score": score, "target": "$S"},
        ],
        "events_data": {"messages": [user]},
    })
}

#[test]
fn inspect_repeats_its_answers_and_keeps_the_reason_to_stop_beside_them() {
    let reduced = REPLIES.map(|(reply, _)| json!({"value": 0, "answer": reply, "explanation": reply}));
    let log = json!({
        "version": 2, "eval": {"dataset": {"samples": 3, "sample_ids": [0, 1, 2]}}, "tags": [],
        "samples": ([0, 1, 2].map(inspect_sample)), "reductions": [{"scorer": "match", "samples": reduced}],
    });
    assert_eq!(figures_of(&format!("{log:#}"), ""), [3, 1, 1, 1]);

    let samples = [0, 1, 2].map(|id| (format!("samples/{id}_epoch_1.json"), fill(&inspect_sample(id).to_string())));
    let summaries = fill(&json!(reduced).to_string());
    let mut members: Vec<(&str, &[u8])> = samples.iter().map(|(name, text)| (&name[..], text.as_bytes())).collect();
    members.push(("reductions.json", summaries.as_bytes()));
    let folder = Folder::with(&[]);
    std::fs::write(folder.path("log.eval"), zip(&members)).unwrap();
    assert_eq!(figures(&folder, "log.eval --include samples/*"), [3, 1, 1, 1]);
}

#[test]
fn verl_calls_the_response_output() {
    let log = |outputs: [&str; 2]| lines(outputs.map(|output| json!({"input": PROMPT, "output": output, "gts": "$S"})));
    assert_eq!(figures_of(&log(["So: $S", "So: $W"]), ""), [2, 2, 1, 0]);
    assert_eq!(figures_of(&log(["I have no idea at all.", "Nor do I, I am afraid."]), ""), [2, 0, 0, 0]);
}

#[test]
fn the_batch_apis_are_paired_by_custom_id() {
    let apis: [fn(&str, bool) -> Value; 4] = [
        |reply, is_cut| {
            let message = json!({"role": "assistant", "content": reply, "reasoning_content": "Perhaps $S"});
            let choice =
                json!({"index": 0, "message": message, "finish_reason": if is_cut { "length" } else { "stop" }});
            json!({"id": "req", "response": {"status_code": 200, "body": {"choices": [choice]}}, "error": null})
        },
        |reply, is_cut| {
            let blocks = json!([{"type": "thinking", "thinking": "Perhaps $S"}, {"type": "text", "text": reply}]);
            let reason = if is_cut { "max_tokens" } else { "end_turn" };
            json!({"result": {"type": "succeeded", "message": {"role": "assistant", "content": blocks, "stop_reason": reason}}})
        },
        |reply, is_cut| {
            let output = json!([
                {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Perhaps $S"}]},
                {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": reply}]},
            ]);
            let details = if is_cut { json!({"reason": "max_output_tokens"}) } else { Value::Null };
            json!({"response": {"body": {"output": output, "incomplete_details": details}}})
        },
        |reply, is_cut| {
            let content = json!({"role": "model", "parts": [{"text": "Perhaps $S", "thought": true}, {"text": reply}]});
            json!({"response": {"candidates": [{"content": content, "finishReason": if is_cut { "MAX_TOKENS" } else { "STOP" }}]}})
        },
    ];
    let puzzles = lines((0..3).map(|id| json!({"id": format!("p{id}"), "puzzle": if id == 0 { "$P" } else { "$T" }})));
    for (api, id_key) in apis.into_iter().zip(["custom_id", "custom_id", "custom_id", "key"]) {
        let results = lines([2, 0, 1].map(|id| {
            let mut result = api(REPLIES[id].0, REPLIES[id].1);
            result[id_key] = format!("p{id}").into();
            result
        }));
        let folder = Folder::with(&[("results", &results), ("puzzles", &puzzles)]);
        assert_eq!(figures(&folder, "results --puzzles-from puzzles"), [3, 1, 1, 1], "{results}");
    }
}

#[test]
fn a_list_is_one_answer_or_several() {
    let rows: Vec<String> = grouped(&fill("$S"), 9, " ").split(' ').map(str::to_owned).collect();
    let nested: Value = serde_json::from_str(&fill("$L")).unwrap();
    let by_key: Value = rows.iter().zip(1..).map(|(row, nth)| (format!("row{nth}"), row.as_str())).collect();
    let choice = |reply: &str, reason: &str| json!({"message": {"role": "assistant", "content": reply}, "finish_reason": reason});
    for (list, expected) in [
        (json!(rows), [1, 1, 1, 0]),
        (json!(rows[..8]), [1, 0, 0, 0]),
        (nested.clone(), [1, 1, 1, 0]),
        (by_key, [1, 1, 1, 0]),
        (json!([]), [1, 0, 0, 0]),
        (json!(["$S", null, "$W"]), [3, 2, 1, 0]),
        (json!([nested, nested]), [2, 2, 2, 0]),
        (json!([{"role": "assistant", "content": "$S"}, {"role": "assistant", "content": "No"}]), [2, 1, 1, 0]),
        (json!("{'content': 'No', 'extra': {'reasoning_content': '$S'}}"), [1, 0, 0, 0]),
        (json!("{'body': {'choices': [{'text': '$S'}, {'text': 'So $S', 'finish_reason': 'length'}]}}"), [2, 1, 1, 1]),
        (json!([choice("So $S", "stop"), choice("So $S", "length")]), [2, 1, 1, 1]),
        (json!([{"raw_answer": "No", "parsed_board": "$S"}, {"text": "$S", "solution": "$S"}]), [2, 1, 1, 0]),
    ] {
        let log = lines([json!({"puzzle": "$P", "response": list}), json!({"puzzle": "$P", "response": "No."})]);
        let [records, parsed, solved, truncated] = expected;
        assert_eq!(figures_of(&log, ""), [records + 1, parsed, solved, truncated], "{list}");
    }
    let log = json!({"puzzle": "$P", "responses": ["So $S", "So $S"], "finish_reason": ["stop", "length"]});
    assert_eq!(figures_of(&lines([log]), ""), [2, 1, 1, 1]);
    assert_eq!(figures_of("puzzle,completions\n$P,\"['So $S', \"\"I can't\"\"]\"\n", ""), [2, 1, 1, 0]);
}

#[test]
fn a_doubt_about_the_samples_names_the_flag_that_settles_it() {
    let record = json!({"puzzle": "$P", "completions": [{"best": "$S", "first": "So $W"}]});
    let folder = Folder::with(&[("log", &lines([record.clone(), record]))]);
    folder.run("score log").fails_saying("--prediction completions.first");
    assert_eq!(figures(&folder, "log --prediction completions.first"), [2, 2, 0, 0]);
}

#[test]
fn grids_above_the_samples_outrank_their_own() {
    let sample = |reply: &str| json!({"prompt": PROMPT, "raw_answer": reply, "solution": reply});
    let log = json!({"puzzle": "$P", "solution": "$S", "samples": [sample("$S"), sample("$W"), sample("$W")]});
    let folder = Folder::with(&[("log", &log.to_string())]);
    let report: Value = serde_json::from_str(&folder.run("score log -f json").stdout).unwrap();
    assert_eq!([&report["records"], &report["exact"], &report["bad_references"]], [3, 1, 0]);
}

#[test]
fn with_answer_tag_nothing_else_counts() {
    let replies = ["$S", "It is $S", "<answer>$S</answer>", "<think><answer>$S</answer></think>"];
    let log = lines(replies.map(|reply| json!({"puzzle": "$P", "response": reply})));
    assert_eq!([figures_of(&log, ""), figures_of(&log, "--answer-tag")], [[4, 3, 3, 0], [4, 1, 1, 0]]);
}

#[test]
fn a_check_reads_the_same_logs() {
    let chat = |first: &str| {
        let turns = [("user", PROMPT), ("assistant", first), ("user", "Again: $P"), ("assistant", "So $S")];
        json!({"messages": turns.map(|(role, content)| json!({"role": role, "content": content}))})
    };
    let sound = json!({"puzzle": "$P", "response": "$S"});
    for (records, status) in [
        (vec![chat("So $S")], 0),
        (vec![chat("So $S"), chat("So $W")], 2),
        (vec![sound.clone(), sound.clone(), json!({"puzzle": "$P", "response": "It is $S<eos>"})], 0),
        (vec![json!({"puzzle": "$P", "solution": "$S", "completions": ["So $W", "So $S"]}); 2], 2),
        (vec![json!({"solution": "$S", "puzzle": "$P", "more": [{"solution": "$W"}, {"solution": "$S"}]}); 2], 2),
        (vec![json!({"input": "", "start": "$P", "output": "$T"})], 1),
    ] {
        let outcome = Folder::with(&[("log", &lines(records.clone()))]).run("log");
        assert_eq!(outcome.status, status, "{records:?}: {}", outcome.stderr);
    }
}

#[test]
fn the_advice_to_name_the_lists_of_a_document_works() {
    let folder = Folder::with(&[
        ("two.json", r#"{"puzzles": ["$P", "$P"], "solutions": ["$S", "$T"]}"#),
        ("failed.json", r#"{"failed": [7], "data": {"easy": ["$S", "$W"]}}"#),
    ]);
    folder.run("two.json").fails_saying(r#"add "/solutions" to the name of the input"#);
    folder.run("failed.json").fails_saying(r#""/data/easy""#);
    for args in ["two.json/solutions --puzzles-from two.json/puzzles", "failed.json/data/easy"] {
        assert!(folder.run(args).stdout.contains("2 records: 1 valid, 1 invalid"), "{args}");
    }
    folder.run("two.json/answers").fails_saying(r#"it has them at "puzzles", "solutions""#);
}

#[test]
fn a_reply_is_scored_though_the_first_requests_all_failed() {
    let record = |response: Value| json!({"puzzle": "$P", "solution": "$S", "response": response});
    let choice = |text: &str| json!({"message": {"role": "assistant", "content": text}});
    for first in [Value::Null, json!("I give up.")] {
        for (late, expected) in [
            (json!({"choices": [choice("It is $S"), choice("$W")]}), [302, 2, 1, 0]),
            (json!({"reasoning": "$W", "content": "It is $S"}), [301, 1, 1, 0]),
            (json!({"answer": "$W", "reasoning": "Try $S"}), [301, 1, 0, 0]),
            (json!({"error": "rate limit"}), [301, 0, 0, 0]),
        ] {
            let log = lines(std::iter::repeat_n(record(first.clone()), 300).chain([record(late)]));
            assert_eq!(figures_of(&log, "--strict"), expected);
        }
    }
}

#[test]
fn a_table_may_have_the_reason_to_stop_in_an_object() {
    for (name, object, expected) in [
        ("metadata", "{'finish_reason': 'length'}", [1, 0, 0, 1]),
        ("metadata", "{'finish_reason': {'type': 'length', 'length': 100}}", [1, 0, 0, 1]),
        ("metadata", "{'finish_reason': 'stop', 'note': 'length'}", [1, 1, 1, 0]),
        ("finish_reason", "{'type': 'length'}", [1, 0, 0, 1]),
        ("incomplete_details", "{'reason': 'max_output_tokens'}", [1, 0, 0, 1]),
    ] {
        let table = format!("puzzle,response,{name}\n$P,A draft: $S and,\"{object}\"\n");
        assert_eq!(figures_of(&table, ""), expected, "{object}");
    }
    let lists = "puzzle,responses,metadata\n$P,\"['So $S', 'So $S']\",\"{'finish_reason': ['length', 'stop']}\"\n";
    assert_eq!(figures_of(lists, ""), [2, 1, 1, 1]);
}

#[test]
fn a_string_is_scored_though_the_first_responses_were_objects() {
    let record = |response: Value| json!({"puzzle": "$P", "solution": "$S", "response": response});
    let log = lines(std::iter::repeat_n(record(json!({"text": "It is $S"})), 300).chain([record(json!("So $S"))]));
    assert_eq!(figures_of(&log, "--strict"), [301, 301, 301, 0]);
}

#[test]
fn an_object_that_is_written_as_text_scores_as_the_object_does() {
    for (response, expected) in [
        (json!({"text": "A draft: $S and", "finish_reason": "length"}), [1, 0, 0, 1]),
        (json!({"text": "It is $W", "reasoning": "Try $S"}), [1, 1, 0, 0]),
        (json!({"answer": "$W", "reasoning": "Try $S"}), [1, 1, 0, 0]),
        (json!({"board": "$S", "thinking": "Try $W"}), [1, 1, 1, 0]),
    ] {
        for written in [json!(response.to_string()), json!(response.to_string().replace('"', "'")), response] {
            let log = lines([json!({"puzzle": "$P", "solution": "$S", "response": written})]);
            assert_eq!(figures_of(&log, ""), expected, "{log}");
        }
    }
}

#[test]
fn a_structured_answer_may_repeat_its_puzzle_or_have_a_key_for_each_row() {
    let solution = fill("$S");
    let rows: Vec<String> = (0..9).map(|row| format!(r#""row{}": "{}""#, row + 1, &solution[9 * row..][..9])).collect();
    for members in [r#""start": "$P", "solution": $L"#, r#""solution": "$S", "original": "$P""#, &rows.join(", ")] {
        let response = format!(r#"{{{members}, "reasoning": "First I tried $W"}}"#);
        assert_eq!(figures_of(&lines([json!({"puzzle": "$P", "response": response})]), ""), [1, 1, 1, 0], "{members}");
    }
}

//! Parses JSON objects with serde_json, and rewrites them as captions and lists.

use super::{Result, fault, words::pattern};

type Members<'a> = std::collections::BTreeMap<String, &'a serde_json::value::RawValue>;

/// Appends `text` to `out`, with its objects rewritten. A `\r` in `out` ends a line but adds none.
pub(super) fn rewrite(mut text: &str, depth: usize, out: &mut String) -> Result<()> {
    while let Some(key) = pattern!(r#"\{\s*"([^"\n{]*"\s*|\w+):"#).find(text) {
        *out += &text[..key.start()];
        // Each level parses its text again, so a limit keeps the time linear.
        ensure!(depth < 16, line(out), "the JSON is nested too deeply");
        let mut stream = serde_json::Deserializer::from_str(&text[key.start()..]).into_iter();
        let members = stream.next().expect("an object starts here").map_err(|error| {
            let cause = pattern!(" at line .*").replace(&error.to_string(), "").into_owned();
            fault(line(out) + error.line().max(1) - 1, format!("the JSON is malformed: {cause}"))
        })?;
        let (source, before) = (&text[key.start()..][..stream.byte_offset()], out.len());
        write_object(&members, source, depth, out)?;
        out.insert_str(out.len() - 1, &"\n".repeat(line(source) - line(&out[before..])));
        text = &text[key.start() + source.len()..];
    }
    *out += text;
    Ok(())
}

fn write_object(map: &Members, source: &str, depth: usize, out: &mut String) -> Result<()> {
    let mut members = Vec::from_iter(map.iter().map(|(key, it)| (key.to_lowercase(), it.get())));
    members.sort_by_key(|(_, value)| value.as_ptr());
    // A map keeps one member for each key, so a member that it lost shows as a colon too many.
    let colons = |text: &str| text.matches(':').count();
    let kept: usize = members.iter().map(|(key, value)| colons(key) + 1 + colons(value)).sum();
    ensure!(kept == colons(source), line(out), "the JSON object has the same key twice");
    let mut take = |keys: &[&str]| {
        let named = members.extract_if(.., |(key, _)| keys.contains(&key.as_str()));
        Vec::from_iter(named.map(|(_, value)| value.trim_matches('"')))
    };
    let square = [take(&["row"]), take(&["col", "column"])].concat();
    let sizes = take(&["n", "size", "board_size"]);
    ensure!(sizes.iter().all(|size| *size == sizes[0]), line(out), "the JSON states two sizes");
    // No bracket or line end may part one queen's square from the next.
    let (start, end) = if square.is_empty() { ("{\r", "\r") } else { ("", " ") };
    out.extend([start].into_iter().chain(sizes.iter().flat_map(|size| ["n = ", size, end])));
    for (key, value) in members {
        let is_lost = key == "solution" && !pattern!(r"[\d\[{q♛]").is_match(value);
        ensure!(!is_lost, line(out), "the JSON's \"solution\" is not a placement");
        let is_aside = value == "[]" || key.contains("time") && value.starts_with('[');
        let string = value.starts_with('"').then(|| serde_json::from_str(value).ok()).flatten();
        let string = string.map(|text: String| text.replace('\n', "\r"));
        let text = string.as_deref().unwrap_or(value);
        let caption = key.replace('\n', " ") + if text.contains('\r') { ":\r" } else { ": " };
        *out += if key == "solution" && value.starts_with('[') { "" } else { &caption };
        rewrite(if is_aside && key != "solution" { "" } else { text }, depth + 1, out)?;
        *out += end;
    }
    *out += &if square.is_empty() { "}".into() } else { format!("({})", square.join(",")) };
    Ok(())
}

/// The number of the line on which `text` ends.
fn line(text: &str) -> usize {
    text.matches('\n').count() + 1
}

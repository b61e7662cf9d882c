//! Writes words and file names into commands that the user is meant to paste into a shell.

use std::path::Path;

/// The names by which a process reads its own pipes. They mean nothing to the next command.
const PASSING_NAMES: [&str; 3] = ["/dev/fd", "/dev/stdin", "/proc"];

/// `text` as one word, or `None` if that cannot be printed. Messages show a control character as
/// an escape, which the shell would not turn back.
pub(crate) fn word(text: &str) -> Option<String> {
    if text.contains(char::is_control) {
        None
    } else if cfg!(windows) {
        windows_word(text)
    } else {
        shlex::try_quote(text).ok().map(String::from)
    }
}

/// It must suit both cmd and PowerShell, which have no way in common to escape these characters.
fn windows_word(text: &str) -> Option<String> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || r"\/.:_-".contains(c);
    let needs_escape = text.contains(['"', '“', '”', '„', '%', '!', '$', '`']);
    match text.chars().all(is_plain) {
        true => Some(text.into()),
        false => (!needs_escape).then(|| format!("\"{text}\"")),
    }
}

/// `path` as one word that no program takes for an option.
pub(crate) fn path(path: &Path) -> Option<String> {
    let text = path.to_str()?;
    if text.starts_with('-') { word(&format!("./{text}")) } else { word(text) }
}

/// As [`path`], for a file that another command must be able to open again.
pub(crate) fn file(file: &Path) -> Option<String> {
    let lasts = file.is_file() && !PASSING_NAMES.iter().any(|name| file.starts_with(name));
    path(file).filter(|_| lasts)
}

#[cfg(test)]
mod tests {
    use super::windows_word;

    #[test]
    fn a_word_for_windows_is_quoted_or_withheld() {
        assert_eq!(windows_word(r"C:\runs\q26-0.ckpt").unwrap(), r"C:\runs\q26-0.ckpt");
        assert_eq!(windows_word("my runs & more").unwrap(), "\"my runs & more\"");
        assert_eq!(windows_word("3,5").unwrap(), "\"3,5\"");
        assert_eq!([windows_word("%PATH%"), windows_word("$(x)")], [None, None]);
    }
}

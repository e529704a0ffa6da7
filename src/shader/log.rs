//! Reading the compile logs of different drivers.

/// The line, if the log names one, and the message of the first error in `log`.
pub fn first_error(log: &str) -> (Option<usize>, String) {
    let lines = || log.lines().map(str::trim).filter(|line| !line.is_empty());
    let mut located = lines().filter(|line| !line.starts_with("WARNING")).filter_map(split_place);
    if let Some((number, message)) = located.find(|(_, message)| !is_warning(message)) {
        // Mesa lists the forms of a function as errors of their own.
        let first_form = located.next().filter(|_| message.ends_with("candidates are:"));
        let form = first_form.map_or("", |(_, form)| form.trim_start_matches("error:").trim());
        let message = format!("{} {form}", tidy(message)).trim_end().to_owned();
        return (Some(number).filter(|&it| it > 0), message);
    }
    let message = lines().find(|line| line.to_lowercase().contains("error"));
    let message = message.or_else(|| lines().next()).unwrap_or("the driver gave no reason");
    (None, tidy(message))
}

/// Without NVIDIA's number for the error, and its name for the end of the file.
fn tidy(message: &str) -> String {
    let numbered = message.strip_prefix("error C").and_then(split_number);
    numbered
        .map_or(message.to_owned(), |(_, rest)| format!("error{rest}"))
        .replace("$end", "end of file")
}

fn is_warning(message: &str) -> bool {
    message.trim_start_matches("preprocessor ").starts_with("warning")
}

/// Splits `0:10(15): …` (Mesa), `0(10) : …` (NVIDIA) and `ERROR: 0:10: …` (glslang, AMD, Apple).
fn split_place(line: &str) -> Option<(usize, &str)> {
    // NVIDIA leaves out the file's number at the end of the file.
    let rest = line
        .trim_start_matches("ERROR:")
        .trim_start()
        .trim_start_matches(|c: char| c.is_ascii_digit());
    let (number, rest) = split_number(rest.strip_prefix([':', '('])?)?;
    Some((number, rest.split_once(':')?.1.trim()))
}

fn split_number(text: &str) -> Option<(usize, &str)> {
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    Some((digits.parse().ok()?, rest))
}

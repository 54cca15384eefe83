//! A chart as its title, its axes and a table of what it was last drawn from.

use std::collections::{BTreeMap, BTreeSet};

use super::dates::Epoch;
use super::element::Element;
use super::number_format::NumberFormat;
use crate::markup::{one_line, placeholder, table_row};

/// In a workbook, a chart of its own cells names them instead of repeating them.
pub(super) fn chart(space: &Element, is_in_workbook: bool) -> String {
    let chart = space.child("chart").unwrap_or(space);
    let mut text = placeholder("chart", title(chart).as_deref()) + "\n";
    let plots = chart.child("plotArea").map_or(&[][..], |area| &area.children);
    let kinds: Vec<_> = plots.iter().filter_map(|plot| plot.name.strip_suffix("Chart")).collect();
    if !kinds.is_empty() {
        text += &format!("Type: {}\n", kinds.join(", "));
    }
    let axes: Vec<_> = plots.iter().filter_map(title).collect();
    if !axes.is_empty() {
        text += &format!("Axes: {}\n", axes.join("; "));
    }
    let epoch = Epoch::new(matches!(space.property("date1904"), Some("1" | "true")));
    let mut last_header = Vec::new();
    for series in space.all("ser") {
        let source = |names: [&str; 2]| names.iter().find_map(|name| series.child(name));
        let (categories, values) = (source(["cat", "xVal"]), source(["val", "yVal"]));
        let name = series.child("tx").map(|it| texts(it, "v")).unwrap_or_default();
        let value_points = points(values, epoch);
        let cells = values.map(|it| texts(it, "f")).unwrap_or_default();
        // Another workbook's cells start with its number in brackets.
        let are_cells_here = is_in_workbook && !cells.contains('[');
        if !cells.is_empty() && (are_cells_here || value_points.is_empty()) {
            let name = if name.is_empty() { "Series" } else { &name };
            text += &match categories.map(|it| texts(it, "f")).filter(|it| !it.is_empty()) {
                Some(categories) => format!("{name}: {cells} by {categories}\n"),
                None => format!("{name}: {cells}\n"),
            };
            continue;
        }
        // An empty cell has no point, so values meet their categories by index.
        let categories = points(categories, epoch);
        let indices: BTreeSet<_> = categories.keys().chain(value_points.keys()).collect();
        let row = |name: String, points: &BTreeMap<u32, String>| -> Vec<String> {
            let cells = indices.iter().map(|index| points.get(index).cloned().unwrap_or_default());
            [name].into_iter().chain(cells).collect()
        };
        let header = row(String::new(), &categories);
        if !categories.is_empty() && header != last_header {
            text += &table_row(&header);
            last_header = header;
        }
        text += &table_row(row(name, &value_points));
        if let Some(sizes) = series.child("bubbleSize") {
            text += &table_row(row("size".into(), &points(Some(sizes), epoch)));
        }
    }
    // Newer kinds, such as a waterfall, keep their data apart from their series.
    for data in space.child("chartData").map(|it| it.all("data")).unwrap_or_default() {
        text += &newer_data(data, epoch);
    }
    text
}

fn newer_data(data: &Element, epoch: Epoch) -> String {
    let levels = data.all("lvl");
    if levels.is_empty() {
        return texts(data, "f") + "\n";
    }
    let mut columns = BTreeMap::<u32, Vec<String>>::new();
    for level in levels {
        for (index, value) in points(Some(level), epoch) {
            columns.entry(index).or_default().push(value);
        }
    }
    columns.values().map(table_row).collect()
}

/// Of a chart or an axis. It is typed in, or taken from a cell.
fn title(owner: &Element) -> Option<String> {
    let title = owner.child("title")?;
    let paragraphs = title.all("p").into_iter();
    let typed = paragraphs.map(|it| it.all("t").iter().map(|it| &*it.text).collect::<String>());
    let typed = one_line(&typed.collect::<Vec<_>>().join(" "));
    let text = if typed.is_empty() { texts(title, "v") } else { typed };
    if text.is_empty() { None } else { Some(text) }
}

fn texts(parent: &Element, name: &str) -> String {
    one_line(&parent.all(name).iter().map(|it| &*it.text).collect::<Vec<_>>().join(" "))
}

/// By their index. Categories of several levels list the innermost first.
fn points(source: Option<&Element>, epoch: Epoch) -> BTreeMap<u32, String> {
    let Some(source) = source else { return BTreeMap::new() };
    let code = source.all("formatCode").first().map(|code| &*code.text);
    let format = code.or(source.attribute("formatCode")).map(NumberFormat::parse);
    let mut levels = BTreeMap::<u32, Vec<String>>::new();
    for (point, place) in source.all("pt").into_iter().zip(0..) {
        let stored = &point.child("v").unwrap_or(point).text;
        let own_format = point.attribute("formatCode").map(NumberFormat::parse);
        let value = match own_format.as_ref().or(format.as_ref()) {
            Some(format) => format.show_number(stored, epoch),
            None => stored.clone(),
        };
        levels.entry(point.number("idx").unwrap_or(place)).or_default().push(value);
    }
    let outermost_first = |(index, mut values): (u32, Vec<String>)| {
        values.reverse();
        (index, values.join(" "))
    };
    levels.into_iter().map(outermost_first).collect()
}

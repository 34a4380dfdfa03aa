// A form's values. Checkboxes, and fields named like "suits.1", make lists. "own:fuse" is `fuse` within `own`.
export function fields(form) {
  const values = {};
  for (const { name, type, value, checked, dataset } of form.querySelectorAll("input[name]")) {
    const [key, place] = name.split(".");
    const [outer, inner] = name.split(":");
    if ("switch" in dataset) values[key] = checked;
    else if (inner) values[outer] = { ...values[outer], [inner]: value };
    else if (["radio", "checkbox"].includes(type) && !checked) continue;
    else values[key] = place || type === "checkbox" ? [...(values[key] ?? []), value] : value;
  }
  return values;
}

import type { TestCase } from "../api/bindings";

export const BLANK_CASE: TestCase = {
  prompt: "",
  name: null,
  should_trigger: null,
  expected: null,
  files: [],
  checks: [],
  file: null,
};

export const triggerCase = (prompt: string, should_trigger: boolean) => ({ ...BLANK_CASE, prompt, should_trigger });

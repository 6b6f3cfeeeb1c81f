import type { Language } from "../artifacts.ts";

export interface Words {
  valid: string;
  invalid: string;
  example: string;
  always: string;
  refused(state: string, events: string[]): string;
}

export const words: Record<Language, Words> = {
  en: {
    valid: "valid",
    invalid: "invalid",
    example: "such as",
    always: "always",
    refused: (state, events) => `in ${state}, these events must not change the state: ${events.join(", ")}`,
  },
  zh: {
    valid: "有效",
    invalid: "无效",
    example: "例如",
    always: "任何情况",
    refused: (state, events) => `处于“${state}”时，以下事件不得改变状态：${events.join("、")}`,
  },
};

import { readFileSync } from "node:fs";
import { AIMessage } from "@langchain/core/messages";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { runSkill } from "../../src/index.ts";
import { project } from "../e2e/cli.ts";
import { fence, Scripted } from "../models/scripted.ts";

// Word splits a sentence into runs wherever its format changes.
const paragraph = (...runs) => `<w:p>${runs.map((words) => `<w:r><w:t>${words}</w:t></w:r>`).join("")}</w:p>`;
const row = (...cells) => `<w:tr>${cells.map((words) => `<w:tc>${paragraph(words)}</w:tc>`).join("")}</w:tr>`;
const body = [
  paragraph("优惠券需求（安卓、鸿蒙）"),
  paragraph("用户在“我的”页面领券，", "每次可领", "1～5", "张。"),
  paragraph("优惠券使用后不可再用，过期作废。"),
  `<w:tbl>${row("身份", "折扣")}${row("会员", "八折")}${row("非会员", "九折")}</w:tbl>`,
].join("");
const docx = zipSync({
  "word/document.xml": strToU8(
    `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>${body}</w:body></w:document>`,
  ),
});

const rule = "凡是只能用一次的东西，都要测试并发使用。";
const about = (id, title, requirement) => ({ id, title, domain: "D1", requirements: [requirement] });
const points = {
  points: [
    { ...about("TP1", "只能领 1 到 5 张", "R1"), layer: "entry", priority: "P1", covers: ["M1"] },
    { ...about("TP2", "用过或过期的券不可再用", "R2"), layer: "special", priority: "P0", covers: ["M2"] },
    { ...about("TP3", "折扣随身份而定", "R3"), layer: "use", priority: "P0", covers: ["M3", "M4", "M5"] },
  ],
  skipped_layers: [
    { layer: "interaction", reason: "不与其他功能共用数据。" },
    { layer: "non-functional", reason: "文档未提要求。" },
  ],
};
const answers = {
  requirements: () => ({
    title: "优惠券",
    language: "zh",
    platforms: ["安卓", "鸿蒙"],
    requirements: [
      { id: "R1", text: "每次领 1 到 5 张。", quote: "用户在“我的”页面领券，每次可领1～5张", priority: "P1" },
      { id: "R2", text: "一张券只能用一次。", quote: "使用后不可再用，过期作废", priority: "P0" },
      { id: "R3", text: "会员八折，非会员九折。", quote: "会员 八折 非会员 九折", priority: "P0" },
    ],
    questions: [{ id: "Q1", requirements: ["R2"], question: "多久过期？", assumption: "领取后 30 天。" }],
  }),
  models: () => ({
    domains: [{ id: "D1", name: "领券与用券", requirements: ["R1", "R2", "R3"] }],
    models: [
      { ...about("M1", "张数", "R1"), kind: "boundary", min: 1, max: 5, unit: "张" },
      {
        ...about("M2", "券的状态", "R2"),
        kind: "state-machine",
        initial: "可用",
        states: ["可用", "已用", "作废"],
        transitions: [
          { from: "可用", event: "使用", to: "已用" },
          { from: "可用", event: "过期", to: "作废" },
        ],
      },
      {
        ...about("M3", "折扣", "R3"),
        kind: "decision-table",
        conditions: [{ name: "身份", values: ["会员", "非会员"] }],
        rules: [
          { when: { 身份: "会员" }, outcome: "八折" },
          { when: { 身份: "非会员" }, outcome: "九折" },
        ],
      },
      {
        ...about("M4", "下单", "R3"),
        kind: "pairwise",
        parameters: [
          { name: "身份", values: ["会员", "非会员"] },
          { name: "配送", values: ["快递", "自提"] },
        ],
      },
      {
        ...about("M5", "券码", "R3"),
        kind: "equivalence",
        classes: [
          { name: "已领取", valid: true, example: "A1" },
          { name: "空", valid: false, example: "" },
        ],
      },
    ],
  }),
  points: (sent) => ({
    ...points,
    ...(sent.includes("how the platforms") && { why_no_differences: "两端共用同一个页面。" }),
  }),
  "point-review": () => ({
    summary: "缺少并发场景。",
    findings: [
      { id: "PF1", severity: "major", about: ["TP2"], problem: "未测同时用券。", suggestion: "两台设备同时下单。" },
    ],
  }),
  design: (sent) => {
    const { items } = parse(sent.match(/computed\.yaml\n`+\n(.*?)```/s)[1]);
    const cases = points.points.map(({ id, title, priority, covers }, index) => ({
      id: `TC${index + 1}`,
      title,
      domain: "D1",
      points: [id],
      priority,
      covers: [
        ...items.filter(({ model }) => covers.includes(model)).map(({ id }) => id),
        ...(index === 1 ? ["PF1"] : []),
      ],
      preconditions: ["已登录"],
      steps: [{ action: "逐项尝试覆盖项。", expected: "结果与需求一致。" }],
    }));
    return { cases };
  },
  plan: () => ({
    strategy: "先领券，再用券。",
    estimates: [
      { id: "E1", cases: ["TC1"], minutes: 5 },
      { id: "E2", cases: ["TC2", "TC3"], minutes: 10, after: ["E1"] },
    ],
    risks: [{ id: "K1", risk: "过期要等 30 天。", response: "调整服务器时间。" }],
  }),
  review: () => ({
    summary: "用例可以执行。",
    findings: [{ id: "CF1", severity: "minor", about: ["TC1"], problem: "步骤笼统。", suggestion: "写明张数。" }],
  }),
  lessons: () => ({
    evaluation: "边界覆盖充分。",
    lessons: [{ id: "L1", miss: "漏测并发。", rule, evidence: ["PF1"] }],
  }),
};

/** Says that it is done before it has begun, then works on each phase until no fault is found. */
class Designer extends Scripted {
  constructor() {
    super((last, turn) => {
      if (turn === 0 || last.includes("No fault was found")) return "已完成。";
      const sent = this.sent(turn);
      const content = fence(stringify(answers[sent.match(/^Phase: (.*)$/m)[1]](sent)));
      const names = ["read_guide", "verify_artifact"];
      return new AIMessage({ content, tool_calls: names.map((name) => ({ id: `${name}${turn}`, name, args: {} })) });
    });
  }

  bindTools() {
    return this;
  }

  sent(turn) {
    return this.calls[turn].map(({ text }) => text).join("\n");
  }
}

it("designs from a Chinese .docx with a chat model, and hands its lessons to the next design", async () => {
  const { root, read } = project({ "需求 说明.docx": docx });
  const design = async (workDir) => {
    const model = new Designer();
    const record = await runSkill({ name: "design-tests", inputs: ["需求 说明.docx"], cwd: root, workDir, model });
    expect([record.status, record.summary]).toEqual(["delivered", "8 of 8 phases complete."]);
    return { model, cards: model.prompts.filter((prompt) => prompt.includes("# Task card")) };
  };

  const first = await design("一");
  expect(first.model.prompts[1]).toMatch(/not done.*guide has not been read.*neither saved nor verified/s);
  expect(first.cards.join()).not.toContain(rule);
  expect(read("一/artifacts/platform-matrix.md")).toContain("两端共用同一个页面。");
  expect(read("一/artifacts/plan.md")).toContain("| 合计 | 50 |");
  expect(read("一/artifacts/traceability.md")).toMatch(/R3.*会员八折.*TP3.*TC3/);
  expect(read("一/artifacts/quality-report.md")).toMatch(/^# 质量报告：优惠券.*各项均有用例.*18 \/ 18/s);
  const parts = Object.values(unzipSync(readFileSync(`${root}/一/artifacts/cases.xlsx`)));
  expect(parts.map((part) => strFromU8(part)).join()).toMatch(/预期结果.*折扣随身份而定/s);

  const second = await design("二");
  expect(second.cards.map((card) => card.includes(rule))).toEqual(Array(8).fill(true));
  expect(read(".xiyou/memory/design-tests.jsonl")).toBe(
    `{"memoryVersion":1}\n${JSON.stringify({ miss: "漏测并发。", rule })}\n`,
  );
});

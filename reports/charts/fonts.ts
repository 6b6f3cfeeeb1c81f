/** The build copies these from @fontsource/noto-sans-sc into dist/fonts/. */
export const fontFiles = {
  latin: "noto-sans-sc-latin-400-normal.woff2",
  chinese: "noto-sans-sc-chinese-simplified-400-normal.woff2",
} as const;

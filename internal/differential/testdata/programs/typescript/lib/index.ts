export * from "./app";
export const sizes = { small: "s", large: "l" };

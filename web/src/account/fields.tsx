import { PasswordInput, type PasswordInputProps, TextInput, type TextInputProps } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

export function NameField(props: TextInputProps): ReactNode {
  const { t } = useTranslation("account");
  return <TextInput label={t("field.name")} autoComplete="name" maxLength={200} required {...props} />;
}

export function EmailField(props: TextInputProps): ReactNode {
  const { t } = useTranslation("account");
  return <TextInput label={t("field.email")} type="email" autoComplete="username" required {...props} />;
}

export function PasswordField({ isNew, ...props }: PasswordInputProps & { isNew?: boolean }): ReactNode {
  const { t } = useTranslation("account");
  return (
    <PasswordInput
      label={t("field.password")}
      autoComplete={isNew ? "new-password" : "current-password"}
      description={isNew && t("field.passwordRule")}
      minLength={isNew ? 10 : undefined}
      visibilityToggleButtonProps={{ "aria-label": t("field.reveal"), tabIndex: 0 }}
      required
      {...props}
    />
  );
}

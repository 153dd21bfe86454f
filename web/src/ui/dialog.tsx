import { Modal, Text } from "@mantine/core";
import { type ReactNode, useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { Form, useForm } from "./form.tsx";

interface DialogProps {
  title: string;
  onClose(): void;
  wide?: boolean;
  /** For what cannot be had again: only a button closes it. */
  precious?: boolean;
  children?: ReactNode;
}

/** Open for as long as it is rendered, so its form starts afresh each time. `data-autofocus` marks the first field. */
export function Dialog({ title, onClose, wide, precious, children }: DialogProps): ReactNode {
  const { t } = useTranslation();
  const [opener] = useState(document.activeElement);
  const [typedIn, setTypedIn] = useState(false);
  useEffect(() => () => (opener instanceof HTMLElement ? opener.focus() : undefined), [opener]);
  return (
    <Modal
      opened
      title={title}
      onClose={onClose}
      size={wide ? 720 : 500}
      closeOnClickOutside={!precious && !typedIn}
      closeOnEscape={!precious}
      returnFocus={false}
      closeButtonProps={{ "aria-label": t("action.close") }}
    >
      <div onInput={() => setTypedIn(true)}>{children}</div>
    </Modal>
  );
}

interface ConfirmProps extends DialogProps {
  /** The words on the button. */
  action: string;
  onConfirm(): Promise<unknown>;
}

/** Asks before something that cannot be undone. `children` say what will happen. */
export function Confirm({ title, action, onConfirm, onClose, children }: ConfirmProps): ReactNode {
  const form = useForm({}, onConfirm, onClose);
  return (
    <Dialog title={title} onClose={onClose}>
      <Form form={form} submit={action} danger onCancel={onClose}>
        <Text component="div">{children}</Text>
      </Form>
    </Dialog>
  );
}
